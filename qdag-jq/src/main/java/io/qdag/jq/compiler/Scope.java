package io.qdag.jq.compiler;

import io.qdag.jq.runtime.Definition;
import io.qdag.jq.runtime.Env;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The names in scope, innermost first. It mirrors the {@link Env} that will exist at the same place. */
record Scope(
        @Nullable Scope parent,
        String name,
        int depth,
        @Nullable Definition definition,
        boolean hasArguments) {
    static final Scope EMPTY = new Scope(null, "", 0, null, false);

    /** Takes a slot. Variables are named {@code $x}, labels {@code *x}, and a nameless slot has the empty name. */
    Scope withSlot(String slotName) {
        return new Scope(this, slotName, depth + 1, null, hasArguments);
    }

    /** Another name for the latest slot. */
    Scope withAlias(String alias) {
        return new Scope(this, alias, depth, null, hasArguments);
    }

    Scope withParameter(String parameter) {
        return new Scope(this, parameter + "/0", depth + 1, null, true);
    }

    Scope withFunction(String signature, Definition function) {
        return new Scope(this, signature, depth, function, hasArguments);
    }

    @Nullable
    Scope find(String wanted) {
        Scope scope = this;
        while (scope != null && !scope.name.equals(wanted)) {
            scope = scope.parent;
        }
        return scope;
    }

    int distanceTo(Scope outer) {
        return depth - outer.depth;
    }

    /** As {@code name/arity}. */
    List<String> functions() {
        var signatures = new ArrayList<String>();
        for (Scope scope = this; scope != null; scope = scope.parent) {
            if (scope.name.contains("/")) {
                signatures.add(scope.name);
            }
        }
        return signatures;
    }
}
