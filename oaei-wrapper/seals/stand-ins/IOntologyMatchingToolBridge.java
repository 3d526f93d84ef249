package eu.sealsproject.platform.res.domain.omt;

import eu.sealsproject.platform.res.tool.api.IToolBridge;
import eu.sealsproject.platform.res.tool.api.ToolBridgeException;
import java.net.URL;

public interface IOntologyMatchingToolBridge extends IToolBridge {
    URL align(URL source, URL target) throws ToolBridgeException;

    URL align(URL source, URL target, URL inputAlignment) throws ToolBridgeException;
}
