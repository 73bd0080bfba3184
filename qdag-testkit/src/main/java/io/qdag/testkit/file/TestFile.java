package io.qdag.testkit.file;

import io.qdag.api.error.InvalidProjectException;
import io.qdag.api.error.SourceSpan;
import io.qdag.core.graph.GraphFiles;
import io.qdag.core.yaml.Problems;
import io.qdag.core.yaml.SourceFile;
import io.qdag.core.yaml.Yaml;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A test file that has been read. It refers to graphs and nodes by name only, so it can run against any version of them.
 *
 * @param graphSpan where the graph is named
 */
public record TestFile(Path path, String graph, SourceSpan graphSpan, List<TestCase> cases, Yaml.Mapping written) {
    private static final Pattern JSON_TEST = Pattern.compile("(?s)\\s*\\{.*\"(graph|cases)\"\\s*:");

    /**
     * Reads every file under a project's {@code tests/}; none if there is no such folder.
     *
     * @throws InvalidProjectException with every problem found
     */
    public static List<TestFile> inProject(Path project) {
        Path folder = project.resolve("tests");
        return Files.exists(folder) ? under(List.of(folder), project) : List.of();
    }

    /**
     * Reads files, and those in folders at any depth. A JSON file that holds no test is left alone, as a table's data.
     *
     * @param project where a table's file is looked for if it is not beside the test file
     * @throws InvalidProjectException with every problem found
     */
    public static List<TestFile> under(List<Path> foldersOrFiles, Path project) {
        var problems = new Problems();
        var files = new ArrayList<TestFile>();
        foldersOrFiles.stream()
                .flatMap(place ->
                        Files.isDirectory(place) ? GraphFiles.under(place, problems).stream() : Stream.of(place))
                .map(Path::normalize)
                .distinct()
                .forEach(path -> SourceFile.read(path, problems)
                        .filter(text -> foldersOrFiles.contains(path)
                                || !isJson(path)
                                || JSON_TEST.matcher(text.text()).lookingAt())
                        .flatMap(text -> new TestFileReader(path, project, problems).read(text))
                        .ifPresent(files::add));
        problems.throwIfAny();
        return List.copyOf(files);
    }

    /**
     * Reads a text as if it stood at a path.
     *
     * @throws InvalidProjectException with every problem found
     */
    public static TestFile parse(String text, Path path, Path project) {
        var problems = new Problems();
        Optional<TestFile> file = new TestFileReader(path, project, problems)
                .read(new SourceFile(path.normalize().toString(), text));
        problems.throwIfAny();
        return file.orElseThrow();
    }

    static boolean isJson(Path path) {
        return path.toString().toLowerCase(Locale.ROOT).endsWith(".json");
    }
}
