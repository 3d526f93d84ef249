package eu.sealsproject.platform.res.tool.api;

public class ToolException extends ToolBridgeException {
    public ToolException(String message, Throwable cause) {
        super(message, cause);
    }
}
