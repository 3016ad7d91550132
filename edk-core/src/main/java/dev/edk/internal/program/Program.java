package dev.edk.internal.program;

import dev.edk.internal.sql.Dialect;
import dev.edk.internal.sql.Footprint;
import dev.edk.internal.tree.ColumnNames;
import dev.edk.internal.tree.Relation;
import java.util.List;
import java.util.Map;

/**
 * A lowered pipeline. Its checks come in the order of the steps, and a guard in the tree names one by its index. {@code functions} has the bundle of the author's code behind each function that its SQL
 * calls.
 */
public record Program(
        Relation result,
        List<Check> checks,
        List<AuditFigure> figures,
        Map<String, String> functions,
        Precautions precautions,
        Failures failures,
        Footprint footprint,
        ColumnNames names,
        Dialect dialect) {}
