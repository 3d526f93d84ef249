package eu.sealsproject.platform.res.tool.api;

public interface IToolBridge extends IPlugin {
    boolean canExecute();

    ToolType getType();
}
