package io.qdag.jq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The language by example. The examples are in {@code language.txt}. */
class LanguageTest {
    @TestFactory
    Stream<DynamicTest> examples() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/language.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> DynamicTest.dynamicTest(
                        line,
                        () -> assertThatCode(() -> Jq.check(line)).as(line).doesNotThrowAnyException()));
    }

    @TestFactory
    Stream<DynamicTest> theManualsExamples() throws IOException {
        String page = Files.readString(Path.of("../docs/jq.md"));
        List<DynamicTest> tests = Pattern.compile("(?m)^([^#`\\n].*)\\n# gives (.*)$")
                .matcher(page)
                .results()
                .map(example -> DynamicTest.dynamicTest(
                        example.group(1), () -> Jq.check(example.group(1) + " => [" + example.group(2) + "]")))
                .toList();
        assertThat(tests).isNotEmpty();
        return tests.stream();
    }
}
