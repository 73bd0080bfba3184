package io.qdag.testkit.file;

import io.qdag.api.error.SourceSpan;
import io.qdag.core.yaml.Yaml;

/** One case of a test file, with the file's defaults applied. */
public record TestCase(String name, Scenario scenario, Expectations expectations, Yaml.Mapping written) {
    public SourceSpan span() {
        return written.span();
    }
}
