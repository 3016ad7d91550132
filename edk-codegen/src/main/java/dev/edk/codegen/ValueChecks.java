package dev.edk.codegen;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import dev.edk.dsl.Expr;
import dev.edk.dsl.Row;
import java.util.Objects;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Refuses Java that takes an expression for its value, or a value for a column. It would compile, and give wrong rows. */
final class ValueChecks extends TreePathScanner<@Nullable Void, @Nullable Void> {
    private static final String COMPARED =
            "Java would compare the expression itself, and not each row's value. Use equalTo, isIn or isNull, and choose with IfElse.";
    private static final String PRINTED =
            "Java would print the expression's formula, and not each row's value. Use StringJoin, or for the formula toString().";
    private static final Set<String> TEXTS = Set.of("java.lang.String", "java.lang.StringBuilder");
    private static final Set<String> SEARCHES = Set.of("contains", "containsKey", "get", "getOrDefault", "indexOf");

    private final RowChecks checks;
    private final Trees trees;

    ValueChecks(RowChecks checks) {
        this.checks = checks;
        this.trees = checks.trees();
    }

    @Override
    public @Nullable Void visitBinary(BinaryTree tree, @Nullable Void unused) {
        Tree left = tree.getLeftOperand();
        Tree right = tree.getRightOperand();
        if (tree.getKind() == Tree.Kind.PLUS && (isExpression(left) || isExpression(right))) {
            error(PRINTED);
        } else if ((isExpression(left) && isExpression(right)) || isColumn(left) || isColumn(right)) {
            error(COMPARED);
        }
        return super.visitBinary(tree, null);
    }

    @Override
    public @Nullable Void visitCompoundAssignment(CompoundAssignmentTree tree, @Nullable Void unused) {
        if (isExpression(tree.getExpression())) {
            error(PRINTED);
        }
        return super.visitCompoundAssignment(tree, null);
    }

    @Override
    public @Nullable Void visitMethodInvocation(MethodInvocationTree tree, @Nullable Void unused) {
        Element method = trees.getElement(getCurrentPath());
        if (method != null && method.getKind() == ElementKind.METHOD) {
            String name = method.getSimpleName().toString();
            String owner = String.valueOf(method.getEnclosingElement());
            Tree receiver = tree.getMethodSelect() instanceof MemberSelectTree select ? select.getExpression() : null;
            boolean given = tree.getArguments().stream().anyMatch(this::isExpression);
            if (name.equals("equals") && (given || (receiver != null && isExpression(receiver)))) {
                error(COMPARED);
            } else if (given && TEXTS.contains(owner)) {
                error(PRINTED);
            } else if (owner.startsWith("java.util.")
                    && SEARCHES.contains(name)
                    && receiver != null
                    && holdsValues(receiver)
                    && tree.getArguments().stream().limit(1).anyMatch(this::isExpression)) {
                error(COMPARED);
            }
        }
        return super.visitMethodInvocation(tree, null);
    }

    @Override
    public @Nullable Void visitVariable(VariableTree tree, @Nullable Void unused) {
        Element field = trees.getElement(getCurrentPath());
        if (field != null
                && inRow(field)
                && field.asType().getKind() != TypeKind.ERROR
                && !checks.isSubtype(field.asType(), Expr.class)
                && !field.getModifiers().contains(Modifier.PRIVATE)) {
            error("`" + tree.getName() + "` is not an expression, so it would be no column. Write one, as in"
                    + " IntegerExpr n = Const(5), or make the field private.");
        }
        return super.visitVariable(tree, null);
    }

    private boolean inRow(Element field) {
        return field.getKind() == ElementKind.FIELD
                && !field.getModifiers().contains(Modifier.STATIC)
                && checks.isSubtype(
                        Objects.requireNonNull(field.getEnclosingElement()).asType(), Row.class);
    }

    private boolean isColumn(Tree tree) {
        Element field = trees.getElement(new TreePath(getCurrentPath(), tree));
        return field != null && isExpression(tree) && inRow(field);
    }

    private boolean isExpression(Tree tree) {
        TypeMirror type = trees.getTypeMirror(new TreePath(getCurrentPath(), tree));
        return type != null
                && (type.getKind() == TypeKind.DECLARED || type.getKind() == TypeKind.TYPEVAR)
                && checks.isSubtype(type, Expr.class);
    }

    /** Whether a collection's elements, or a map's keys, are plain values such as strings. */
    private boolean holdsValues(Tree collection) {
        return trees.getTypeMirror(new TreePath(getCurrentPath(), collection)) instanceof DeclaredType type
                && type.getTypeArguments().stream().limit(1).anyMatch(held -> checks.isSubtype(held, Comparable.class));
    }

    private void error(String message) {
        checks.error(getCurrentPath(), message);
    }
}
