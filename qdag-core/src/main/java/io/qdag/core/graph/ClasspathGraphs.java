package io.qdag.core.graph;

import io.qdag.api.error.ErrorCode;
import io.qdag.core.yaml.Problems;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/** Finds graph files on the class path. */
public final class ClasspathGraphs {
    private ClasspathGraphs() {}

    public static void addTo(GraphFiles files, String folder, ClassLoader loader, Problems problems) {
        String name = folder.replaceAll("^/|/$", "");
        try {
            List<URL> places = Collections.list(loader.getResources(name));
            if (places.isEmpty()) {
                problems.error(
                        ErrorCode.UNREADABLE_FILE,
                        null,
                        "There is no folder '" + folder + "' on the class path.",
                        null);
            }
            for (URL place : places) {
                if (place.openConnection() instanceof JarURLConnection inJar) {
                    try (FileSystem jar = FileSystems.newFileSystem(
                            Path.of(inJar.getJarFileURL().toURI()))) {
                        GraphFiles.under(jar.getPath(inJar.getEntryName()), problems)
                                .forEach(files::add);
                    }
                } else {
                    GraphFiles.under(Path.of(place.toURI()), problems).forEach(files::add);
                }
            }
        } catch (IOException | URISyntaxException failure) {
            problems.error(
                    ErrorCode.UNREADABLE_FILE,
                    null,
                    "Cannot read '" + folder + "' on the class path: " + failure.getMessage(),
                    null);
        }
    }
}
