package dev.edk.codegen;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import org.jspecify.annotations.Nullable;

/** Finds the names of columns in sources that do not compile: the components of records, and the fields that hold expressions. */
final class DeclaredColumns extends TreeScanner<@Nullable Void, Set<String>> {
    private DeclaredColumns() {}

    static Set<String> in(JavaCompiler compiler, List<JavaFileObject> sources) throws IOException {
        JavacTask task = (JavacTask)
                compiler.getTask(Writer.nullWriter(), null, reported -> {}, List.of("-proc:none"), null, sources);
        Set<String> names = new TreeSet<>();
        new DeclaredColumns().scan(task.parse(), names);
        return names;
    }

    @Override
    public @Nullable Void visitClass(ClassTree tree, Set<String> names) {
        for (Tree member : tree.getMembers()) {
            if (member instanceof VariableTree field
                    && (tree.getKind() == Tree.Kind.RECORD
                            || String.valueOf(field.getType()).matches("[\\w.]*(Expr|Fields|Row)(<.*)?"))) {
                names.add(field.getName().toString());
            }
        }
        return super.visitClass(tree, names);
    }
}
