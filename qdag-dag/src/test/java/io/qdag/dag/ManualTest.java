package io.qdag.dag;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the example in the manual as its reader would: each command in a process of its own. */
class ManualTest {
    @Test
    void theExamplePrintsWhatTheManualShows(@TempDir Path directory) throws Exception {
        String page = Files.readString(Path.of("../docs/evaluator.md"));
        Files.writeString(directory.resolve("Cohorts.java"), block(page, "java"));
        String shown = block(page, "console not-run");

        StringBuilder printed = new StringBuilder();
        for (String line :
                shown.lines().filter(line -> line.startsWith("$ java ")).toList()) {
            String java =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            List<String> command = new ArrayList<>(
                    List.of(java, "-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
            command.addAll(List.of(line.substring("$ java ".length()).split(" ", -1)));
            ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
            Process process =
                    builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
            printed.append(line).append('\n');
            process.inputReader()
                    .lines()
                    .forEach(output -> printed.append(output).append('\n'));
            assertThat(process.waitFor()).as(line).isZero();
        }
        assertThat(printed.toString()).isNotEmpty().isEqualTo(shown);
    }

    private static String block(String page, String language) {
        Matcher block = Pattern.compile("```" + language + "\\R(.*?)```", Pattern.DOTALL)
                .matcher(page);
        assertThat(block.find()).isTrue();
        return block.group(1).replace("\r", "");
    }
}
