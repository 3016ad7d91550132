package dev.edk.internal.program;

import dev.edk.internal.sql.Dialect;
import dev.edk.internal.sql.Footprint;
import dev.edk.internal.sql.TextCode;
import dev.edk.internal.tree.ColumnNames;
import dev.edk.internal.tree.Relation;
import java.util.List;
import java.util.Map;

/**
 * A lowered pipeline. Its checks come in the order of the steps, and a guard in the tree names one by its index. {@code functions} are the
 * author's own code that its SQL calls.
 */
public record Program(
        Relation result,
        List<Check> checks,
        List<AuditFigure> figures,
        Map<String, TextCode> functions,
        Precautions precautions,
        Failures failures,
        Footprint footprint,
        ColumnNames names,
        Dialect dialect,
        Batching batching) {}
