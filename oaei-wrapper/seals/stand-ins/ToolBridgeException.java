package eu.sealsproject.platform.res.tool.api;

public class ToolBridgeException extends PluginException {
    public ToolBridgeException(String message, Throwable cause) {
        super(message, cause);
    }
}
