package dev.edk.internal.engine;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.diagnostic.FullDisk;
import dev.edk.internal.sql.Raised;
import java.util.List;
import java.util.Optional;

/** A query that an engine has ended. Only the engine's own class reads the engine's words; all others go by the kind. */
public final class QueryFailure extends EdkException {
    private static final long serialVersionUID = 1;

    /** Why it ended. */
    public enum Kind {
        /** The query raised a failure on purpose. */
        RAISED,
        /** The engine's own arithmetic or conversion refused a value. */
        BAD_VALUE,
        OUT_OF_MEMORY,
        /** The SQL itself is wrong. */
        INVALID_QUERY,
        OTHER
    }

    private final Kind kind;
    private final transient Optional<Raised> raised;

    /** {@code problem} has the engine's words, and a failure that is raised in them decides the kind. */
    public QueryFailure(Kind kind, Diagnostic problem) {
        super(List.of(problem));
        raised = Raised.in(problem.message());
        this.kind = raised.isPresent() ? Kind.RAISED : kind;
    }

    /** Whether what the engine has read may be to blame, and not the memory, a full disk or an interrupt. */
    public static boolean mayBeOfInput(EdkException failure) {
        return (failure.code() == Code.ENGINE_FAILURE || failure.code() == Code.IO_FAILURE)
                && !FullDisk.caused(failure);
    }

    public Kind kind() {
        return kind;
    }

    public Optional<Raised> raised() {
        return raised;
    }
}
