package eu.sealsproject.platform.res.tool.api;

public class PluginException extends Exception {
    public PluginException(String message, Throwable cause) {
        super(message, cause);
    }
}
