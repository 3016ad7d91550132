package dev.edk.codegen;

import com.sun.source.tree.BindingPatternTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.CatchTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import dev.edk.dsl.Expr;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Checks that need method bodies, which a processor never sees. Within a row, a bare name is the row's column even where a
 * variable around it has that name, so such a use is an error.
 */
record RowChecks(Trees trees, Elements elements, Types types) implements TaskListener {
    private static final String SCHEMA = Schema.class.getName();

    @Override
    public void finished(TaskEvent event) {
        TreePath path = event.getKind() == TaskEvent.Kind.ANALYZE && event.getTypeElement() != null
                ? trees.getPath(event.getTypeElement())
                : null;
        if (path != null) {
            new Scanner().scan(path, null);
            new ValueChecks(this).scan(path, null);
            new DroppedResults(this).scan(path, null);
        }
    }

    private final class Scanner extends TreePathScanner<@Nullable Void, @Nullable Void> {
        @Override
        public @Nullable Void visitClass(ClassTree tree, @Nullable Void unused) {
            if (trees.getElement(getCurrentPath()) instanceof TypeElement type
                    && local(type)
                    && type.getAnnotationMirrors().stream()
                            .anyMatch(
                                    each -> each.getAnnotationType().toString().equals(SCHEMA))) {
                error(
                        getCurrentPath(),
                        "@Schema " + type.getSimpleName() + " cannot be local. Declare it as a member of a class.");
            }
            return super.visitClass(tree, null);
        }

        @Override
        public @Nullable Void visitIdentifier(IdentifierTree tree, @Nullable Void unused) {
            Element target = trees.getElement(getCurrentPath());
            if (target != null && target.getKind() == ElementKind.FIELD && isColumn(target) && hidesVariable(target)) {
                error(
                        getCurrentPath(),
                        "`" + tree.getName()
                                + "` is both a column of this row and a variable around it, and the column would win. Write this."
                                + tree.getName() + " for the column, or rename the variable.");
            }
            return null;
        }

        /** Looks outwards from the class that has the column. */
        private boolean hidesVariable(Element column) {
            boolean outside = false;
            for (TreePath inner = getCurrentPath(), outer = inner.getParentPath();
                    outer != null;
                    inner = outer, outer = outer.getParentPath()) {
                if (outer.getLeaf() instanceof ClassTree && trees.getElement(outer) instanceof TypeElement type) {
                    if (outside
                            && ElementFilter.fieldsIn(elements.getAllMembers(type)).stream()
                                    .anyMatch(field ->
                                            field.getSimpleName().equals(column.getSimpleName()) && !isColumn(field))) {
                        return true;
                    }
                    outside |= types.isSubtype(
                            types.erasure(type.asType()),
                            types.erasure(Objects.requireNonNull(column.getEnclosingElement())
                                    .asType()));
                } else if (outside
                        && declared(outer.getLeaf(), inner.getLeaf())
                                .anyMatch(variable -> variable.getName().equals(column.getSimpleName()))) {
                    return true;
                }
            }
            return false;
        }

        private boolean isColumn(Element field) {
            return isSubtype(Objects.requireNonNull(field.getEnclosingElement()).asType(), Row.class)
                    && isSubtype(field.asType(), Expr.class);
        }
    }

    private static boolean local(TypeElement type) {
        return SchemaNames.nesting(type)
                .anyMatch(each -> ((TypeElement) each).getNestingKind().compareTo(NestingKind.LOCAL) >= 0);
    }

    void error(TreePath at, String message) {
        trees.printMessage(Diagnostic.Kind.ERROR, message, at.getLeaf(), at.getCompilationUnit());
    }

    boolean isSubtype(TypeMirror type, Class<?> parent) {
        TypeElement element = elements.getTypeElement(parent.getName());
        return element != null
                && type.getKind() != TypeKind.ERROR
                && types.isSubtype(types.erasure(type), types.erasure(element.asType()));
    }

    /** The variables that a tree brings into scope for one of its children. */
    private static Stream<VariableTree> declared(Tree parent, Tree child) {
        List<? extends Tree> siblings = List.of();
        if (parent instanceof BlockTree block) {
            siblings = block.getStatements();
        } else if (parent instanceof CaseTree branch && branch.getStatements() != null) {
            siblings = branch.getStatements();
        } else if (parent instanceof MethodTree method) {
            siblings = method.getParameters();
        } else if (parent instanceof LambdaExpressionTree lambda) {
            siblings = lambda.getParameters();
        } else if (parent instanceof ForLoopTree loop) {
            siblings = loop.getInitializer();
        } else if (parent instanceof EnhancedForLoopTree loop) {
            siblings = List.of(loop.getVariable());
        } else if (parent instanceof TryTree attempt) {
            siblings = attempt.getResources();
        } else if (parent instanceof CatchTree handler) {
            siblings = List.of(handler.getParameter());
        } else if (parent instanceof IfTree test) {
            return bindings(test.getCondition());
        } else if (parent instanceof ConditionalExpressionTree test) {
            return bindings(test.getCondition());
        }
        return siblings.stream()
                .takeWhile(each -> each != child)
                .flatMap(each -> each instanceof VariableTree variable
                        ? Stream.of(variable)
                        : each instanceof IfTree guard
                                        && guard.getCondition() instanceof ParenthesizedTree test
                                        && test.getExpression().getKind() == Tree.Kind.LOGICAL_COMPLEMENT
                                ? bindings(test)
                                : Stream.empty());
    }

    private static Stream<VariableTree> bindings(Tree condition) {
        List<VariableTree> found = new ArrayList<>();
        new TreeScanner<@Nullable Void, @Nullable Void>() {
            @Override
            public @Nullable Void visitBindingPattern(BindingPatternTree pattern, @Nullable Void unused) {
                found.add(pattern.getVariable());
                return null;
            }
        }.scan(condition, null);
        return found.stream();
    }
}
