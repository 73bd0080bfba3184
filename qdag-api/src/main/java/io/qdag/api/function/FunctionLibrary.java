package io.qdag.api.function;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** Several jq functions that {@code ServiceLoader} finds as one, so that each needs no class of its own. */
public interface FunctionLibrary {
    /** Called whenever an engine starts, so whatever is slow to load should wait for a function's first call. */
    List<ExpressionFunction> functions();

    /** Every function on the class path, whether it stands alone or in a library. */
    static List<ExpressionFunction> installed() {
        var found = new ArrayList<ExpressionFunction>();
        ServiceLoader.load(FunctionLibrary.class).forEach(library -> found.addAll(library.functions()));
        ServiceLoader.load(ExpressionFunction.class).forEach(found::add);
        return found;
    }
}
