package relata;

import eu.sealsproject.platform.res.domain.omt.IOntologyMatchingToolBridge;
import eu.sealsproject.platform.res.tool.api.ToolBridgeException;
import eu.sealsproject.platform.res.tool.api.ToolException;
import eu.sealsproject.platform.res.tool.api.ToolType;
import eu.sealsproject.platform.res.tool.impl.AbstractPlugin;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs the binary that the SEALS client has copied into the working directory. */
public class RelataBridge extends AbstractPlugin implements IOntologyMatchingToolBridge {
    @Override
    public URL align(URL source, URL target) throws ToolBridgeException {
        return align(source, target, null);
    }

    @Override
    public URL align(URL source, URL target, URL inputAlignment) throws ToolBridgeException {
        List<File> scratch = new ArrayList<>();
        try {
            File binary = new File("relata").getAbsoluteFile();
            // Unzipping and copying both lose this bit.
            binary.setExecutable(true);
            File result = temporary("result", scratch);
            List<String> command = new ArrayList<>(Arrays.asList(binary.getPath(), "match",
                    copy(source, "source", scratch), copy(target, "target", scratch), "-o", result.getPath(),
                    "--homes", System.getenv().getOrDefault("RELATA_HOMES", "auto")));
            if (inputAlignment != null) {
                command.addAll(Arrays.asList("--input-alignment", copy(inputAlignment, "input", scratch)));
            }
            run(command, temporary("log", scratch));
            scratch.remove(result);
            return result.toURI().toURL();
        } catch (IOException | InterruptedException error) {
            throw new ToolException("relata failed: " + error.getMessage(), error);
        } finally {
            scratch.forEach(File::delete);
        }
    }

    private static void run(List<String> command, File log) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log);
        builder.environment().put("HF_HUB_CACHE", new File("relata-models/hub").getAbsolutePath());
        builder.environment().put("HF_HUB_OFFLINE", "1");
        Process process = builder.start();
        try {
            int status = process.waitFor();
            String messages = new String(Files.readAllBytes(log.toPath()), StandardCharsets.UTF_8);
            if (status != 0) {
                throw new IOException(messages.trim() + " (exit status " + status + ")");
            }
            System.err.print(messages);
        } finally {
            process.destroy();
        }
    }

    /** Java opens every kind of URL that the client may pass. */
    private static String copy(URL url, String name, List<File> scratch) throws IOException {
        File file = temporary(name, scratch);
        try (InputStream content = url.openStream()) {
            Files.copy(content, file.toPath(), StandardCopyOption.REPLACE_EXISTING);
        }
        return file.getPath();
    }

    private static File temporary(String name, List<File> scratch) throws IOException {
        File file = Files.createTempFile("relata-" + name + "-", ".rdf").toFile();
        scratch.add(file);
        return file;
    }

    @Override
    public boolean canExecute() {
        return true;
    }

    @Override
    public ToolType getType() {
        return ToolType.OntologyMatchingTool;
    }
}
