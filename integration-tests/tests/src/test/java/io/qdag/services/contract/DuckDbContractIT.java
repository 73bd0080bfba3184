package io.qdag.services.contract;

import io.qdag.api.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

class DuckDbContractIT extends FullSqlContract {
    @TempDir
    private Path folder;

    @Override
    protected Map<String, ?> source(String sql) throws IOException {
        return Map.of(
                "type",
                "duckdb",
                "tables",
                Map.of(
                        "texts",
                        file("texts", ContractTables.TEXT_ROWS),
                        "people",
                        file("people", ContractTables.PEOPLE)));
    }

    private String file(String table, List<Map<String, ?>> rows) throws IOException {
        return Files.writeString(folder.resolve(table + ".json"), Json.write(Json.of(rows)))
                .toString();
    }
}
