package io.qdag.analysis.lint;

import io.qdag.api.error.SourceSpan;
import io.qdag.core.graph.GraphDefinition;
import io.qdag.core.graph.GraphSet;
import io.qdag.core.graph.NodeDefinition;
import io.qdag.core.sql.CompiledTemplate;
import io.qdag.core.sql.Lexemes;
import io.qdag.core.sql.SqlSyntax;

/** SQL for a source that Calcite cannot read. It rejects some valid SQL too, so this is no error. */
final class UnparsedSql implements Rule {
    @Override
    public void check(GraphDefinition graph, GraphSet all, Findings findings) {
        for (NodeDefinition node : graph.nodes().values()) {
            for (CompiledTemplate template : node.uses().templates()) {
                if (!template.isLocal()) {
                    template.outline()
                            .flatMap(SqlSyntax::fault)
                            .ifPresent(
                                    fault -> findings.warn(
                                            "UNPARSED_SQL",
                                            place(template, fault.offset()),
                                            node.name(),
                                            "Calcite cannot parse this SQL: " + fault.message(),
                                            "Mend it, quoting any name that is a keyword, such as \"date\". If the source accepts it, it will run as it is."));
                }
            }
        }
    }

    /** The place of the lexeme that stands at an offset of the template's outline. */
    private static SourceSpan place(CompiledTemplate template, int offset) {
        Lexemes sql = template.lexemes();
        int index = 0;
        for (int end = sql.text(0, 1, CompiledTemplate::standIn).length(); end <= offset && index + 1 < sql.size(); ) {
            index++;
            end += sql.get(index).gap().length()
                    + sql.text(index, index + 1, CompiledTemplate::standIn).length();
        }
        return template.written()
                .span(sql.get(index).token().start(), sql.get(index).token().end());
    }
}
