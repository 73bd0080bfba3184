package io.qdag.api.source;

import io.qdag.api.definition.Field;
import io.qdag.api.definition.Setting;
import io.qdag.api.sql.SqlDialect;
import java.nio.file.Path;
import java.util.List;

/** A kind of source, found by {@code ServiceLoader} or given to the engine's builder. */
public interface SourceType {
    /** The word after {@code type:}, in lower case. */
    String name();

    /** One sentence on what such a source is. */
    String description();

    /** The fields beyond {@code type} and {@code concurrency}, which every source has. */
    List<Field> fields();

    /**
     * Every dialect that its SQL sources speak, so that SQL can be bound for one that only a gateway has configured.
     */
    default List<SqlDialect> dialects() {
        return List.of();
    }

    /**
     * Reads the settings and reports their problems. It connects to nothing and loads nothing heavy: that waits for the
     * first request, since many commands make none.
     *
     * @param folder what relative paths are relative to
     */
    Source<?> configure(String name, Setting settings, Path folder);
}
