package io.qdag.cli;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * A project's folder as it was at a git revision, in a temporary folder. The repository and its index are only read.
 */
final class GitRevision implements AutoCloseable {
    private final Path scratch;

    private GitRevision(Path scratch) {
        this.scratch = scratch;
    }

    static GitRevision checkOut(Path project, String revision) throws IOException, InterruptedException {
        var copy = new GitRevision(Files.createTempDirectory("qdag-revision"));
        try {
            copy.fill(project, revision);
            return copy;
        } catch (IOException | InterruptedException | RuntimeException failure) {
            copy.close();
            throw failure;
        }
    }

    Path folder() {
        return scratch.resolve("project");
    }

    // Not git archive, which leaves out files that are marked export-ignore, as tests often are.
    private void fill(Path project, String revision) throws IOException, InterruptedException {
        String neither =
                "'" + revision + "' is neither a folder with graphs/ in it nor a git revision of this project.";
        String repository = git(project, neither, "rev-parse", "--absolute-git-dir");
        boolean isShallow =
                git(project, neither, "rev-parse", "--is-shallow-repository").equals("true");
        String unknown =
                neither + (isShallow ? " This clone is shallow, as CI's often are, so fetch the revision first." : "");
        String commit =
                git(project, unknown, "rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}");
        String tree = git(
                project,
                "The project's folder is not in the revision '" + revision + "'.",
                "rev-parse",
                "--verify",
                "--quiet",
                commit + ":./");
        Files.createDirectory(folder());
        String unreadable = "The revision '" + revision + "' cannot be checked out.";
        git(
                folder(),
                unreadable,
                "--git-dir",
                repository,
                "--work-tree=.",
                "-c",
                "core.splitIndex=false",
                "read-tree",
                tree);
        git(folder(), unreadable, "--git-dir", repository, "--work-tree=.", "checkout-index", "--all");
    }

    private String git(Path directory, String ifItFails, String... arguments) throws IOException, InterruptedException {
        Path errors = scratch.resolve("errors");
        var command = new ProcessBuilder(
                        Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
                .directory(directory.toFile())
                .redirectError(errors.toFile());
        command.environment().put("GIT_INDEX_FILE", scratch.resolve("index").toString());
        Process git;
        try {
            git = command.start();
        } catch (IOException _) {
            throw new QdagException(ErrorCode.INVALID_INPUT, ifItFails).withHint("git could not be started.");
        }
        String output = new String(git.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        if (git.waitFor() != 0) {
            String said = new String(Files.readAllBytes(errors), StandardCharsets.UTF_8).strip();
            throw new QdagException(ErrorCode.INVALID_INPUT, ifItFails)
                    .withHint(said.isEmpty() ? null : "git says: " + said);
        }
        return output;
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.walk(scratch)) {
            for (Path file : files.toList().reversed()) {
                Files.delete(file);
            }
        }
    }
}
