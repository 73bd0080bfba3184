package io.qdag.jq.analysis;

import io.qdag.jq.syntax.Syntax;
import org.jspecify.annotations.Nullable;

/** What an analysis knows of each variable ({@code $name}) and function ({@code name/arity}) in scope. */
record Names<T>(@Nullable Names<T> parent, String name, T value) {
    Names<T> with(String inner, T known) {
        return new Names<>(this, inner, known);
    }

    @Nullable
    T find(String wanted) {
        for (Names<T> names = this; names != null; names = names.parent) {
            if (names.name.equals(wanted)) {
                return names.value;
            }
        }
        return null;
    }

    /** The scope of a function's body, in which nothing is known of the parameters. */
    Names<T> withParameters(Syntax.Define function, T unknown) {
        Names<T> names = this;
        for (Syntax.Parameter parameter : function.parameters()) {
            names = names.with(parameter.name() + "/0", unknown);
            names = parameter.isValue() ? names.with("$" + parameter.name(), unknown) : names;
        }
        return names;
    }
}
