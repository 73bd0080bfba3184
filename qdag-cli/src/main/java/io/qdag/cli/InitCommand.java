package io.qdag.cli;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code qdag init}. */
@Command(name = "init", description = "Creates a starter project with data, a graph and its test. Overwrites nothing.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class InitCommand implements Callable<Integer> {
    private static final List<String> FILES =
            List.of("qdag.yaml", "data/orders.csv", "graphs/revenue.yaml", "tests/revenue.yaml");

    @Spec
    private CommandSpec command;

    @Parameters(paramLabel = "FOLDER", arity = "0..1", description = "Where to put it (default: the current folder).")
    private Path place = Path.of("");

    @Mixin
    private ProjectOptions project;

    @Override
    public Integer call() throws IOException {
        Path folder = project.folder().resolve(place).normalize();
        List<String> taken = Stream.concat(FILES.stream(), Stream.of("qdag.yml"))
                .filter(name -> exists(folder.resolve(name)))
                .toList();
        if (!taken.isEmpty()) {
            throw new QdagException(
                            ErrorCode.INVALID_INPUT,
                            "Nothing was written, since " + folder.resolve(taken.getFirst()) + " is already there.")
                    .withHint("Name a new folder: qdag init FOLDER");
        }
        PrintWriter out = command.commandLine().getOut();
        for (String name : FILES) {
            try (InputStream starter =
                    Objects.requireNonNull(InitCommand.class.getResourceAsStream("starter/" + name))) {
                OutputFiles.write(folder.resolve(name), new String(starter.readAllBytes(), StandardCharsets.UTF_8));
            }
            out.println("created " + folder.resolve(name));
        }
        if (!exists(folder.resolve(".gitignore"))) {
            OutputFiles.write(folder.resolve(".gitignore"), ".qdag/\n");
            out.println("created " + folder.resolve(".gitignore"));
        }
        out.println("In that folder, try 'qdag run Revenue' and 'qdag test'.");
        return ExitStatus.SUCCESS;
    }

    private static boolean exists(Path path) {
        return Files.exists(path, LinkOption.NOFOLLOW_LINKS);
    }
}
