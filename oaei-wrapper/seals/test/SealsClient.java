import eu.sealsproject.platform.res.domain.omt.IOntologyMatchingToolBridge;
import eu.sealsproject.platform.res.tool.api.ToolException;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Paths;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Document;

/** Loads a package's bridge by its descriptor, and matches one case into the working directory. */
public class SealsClient {
    public static void main(String[] arguments) throws Exception {
        File descriptorFile = new File(arguments[0], "descriptor.xml");
        Document descriptor = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(descriptorFile);
        URL jar = url(arguments[0], "bin/" + descriptor.getElementsByTagName("ns:jar").item(0).getTextContent());
        String name = descriptor.getElementsByTagName("ns:class").item(0).getTextContent();
        IOntologyMatchingToolBridge bridge = (IOntologyMatchingToolBridge)
                new URLClassLoader(new URL[] {jar}).loadClass(name).getConstructor().newInstance();

        URL source = url(arguments[1], "source.rdf");
        URL target = url(arguments[1], "target.rdf");
        Files.move(Paths.get(bridge.align(source, target).toURI()), Paths.get("plain.rdf"));
        URL extended = bridge.align(source, target, url(arguments[1], "reference.rdf"));
        Files.move(Paths.get(extended.toURI()), Paths.get("extended.rdf"));
        try {
            bridge.align(source, descriptorFile.toURI().toURL());
            throw new AssertionError("a file that is no ontology was accepted");
        } catch (ToolException expected) {
            if (!expected.getMessage().contains("not RDF")) {
                throw expected;
            }
        }
    }

    private static URL url(String folder, String file) throws Exception {
        return new File(folder, file).toURI().toURL();
    }
}
