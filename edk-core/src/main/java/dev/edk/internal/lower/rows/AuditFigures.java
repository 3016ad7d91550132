package dev.edk.internal.lower.rows;

import dev.edk.internal.program.AuditFigure;
import dev.edk.internal.program.Count;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The audit figures of a program in the making. Only the pipeline's own steps have any. */
public final class AuditFigures {
    private final Script script;
    private final List<AuditFigure> figures = new ArrayList<>();

    AuditFigures(Script script) {
        this.script = script;
    }

    List<AuditFigure> all() {
        return List.copyOf(figures);
    }

    public void add(String subject, String name, Count count) {
        add(new AuditFigure(script.origin(), subject, name, Optional.of(count), Optional.empty()));
    }

    private void add(AuditFigure figure) {
        if (script.role() == Script.Role.OWN) {
            figures.add(figure);
        }
    }

    /** One count less another. */
    public void add(String subject, String name, Count count, Count less) {
        add(
                count.equals(less)
                        ? new AuditFigure(script.origin(), subject, name, Optional.empty(), Optional.empty())
                        : new AuditFigure(script.origin(), subject, name, Optional.of(count), Optional.of(less)));
    }
}
