package eu.sealsproject.platform.res.tool.api;

public enum ToolType {
    OntologyMatchingTool
}
