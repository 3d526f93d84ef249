package eu.sealsproject.platform.res.tool.api;

public interface IPlugin {}
