package io.qdag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Compiles a page's {@code src/} into its {@code classes/}, which commands see as they would with QDAG_CLASSPATH. */
final class PageExtensions implements AutoCloseable {
    private final Path sources;
    private final Path classes;
    private final ClassLoader usual = Thread.currentThread().getContextClassLoader();
    private final URLClassLoader loader;

    PageExtensions(Path folder) throws IOException {
        sources = folder.resolve("src");
        classes = folder.resolve("classes");
        loader = new URLClassLoader(
                new URL[] {URI.create(folder.toUri() + "classes/").toURL()}, usual);
        Thread.currentThread().setContextClassLoader(loader);
    }

    void compile() throws IOException {
        if (!Files.isDirectory(sources)) {
            return;
        }
        var arguments = new ArrayList<>(List.of("-proc:none", "-d", classes.toString()));
        try (Stream<Path> files = Files.walk(sources)) {
            files.filter(Files::isRegularFile).forEach(file -> arguments.add(file.toString()));
        }
        var messages = new ByteArrayOutputStream();
        int status =
                ToolProvider.getSystemJavaCompiler().run(null, messages, messages, arguments.toArray(String[]::new));
        assertThat(status).as(messages.toString(StandardCharsets.UTF_8)).isZero();
    }

    @Override
    public void close() throws IOException {
        Thread.currentThread().setContextClassLoader(usual);
        loader.close();
    }
}
