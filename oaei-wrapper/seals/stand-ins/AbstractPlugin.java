package eu.sealsproject.platform.res.tool.impl;

public abstract class AbstractPlugin implements eu.sealsproject.platform.res.tool.api.IPlugin {}
