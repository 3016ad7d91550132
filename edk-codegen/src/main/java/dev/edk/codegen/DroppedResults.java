package dev.edk.codegen;

import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import dev.edk.dsl.Choice;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.Expr;
import dev.edk.dsl.Jdbc;
import dev.edk.dsl.Order;
import dev.edk.dsl.Partition;
import dev.edk.dsl.PipelineBuilder;
import dev.edk.dsl.TemplatePart;
import dev.edk.dsl.ValueStream;
import java.util.List;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import org.jspecify.annotations.Nullable;

/** Refuses a builder call whose result is dropped. Builders are immutable, so such a call does nothing. */
final class DroppedResults extends TreePathScanner<@Nullable Void, @Nullable Void> {
    private static final List<Class<?>> BUILT = List.of(
            TemplatePart.class,
            CollectionStream.class,
            ValueStream.class,
            Expr.class,
            Partition.class,
            Order.class,
            Choice.class,
            Jdbc.class,
            PipelineBuilder.class);

    private final RowChecks checks;
    private final Trees trees;
    private final Elements elements;

    DroppedResults(RowChecks checks) {
        this.checks = checks;
        this.trees = checks.trees();
        this.elements = checks.elements();
    }

    @Override
    public @Nullable Void visitExpressionStatement(ExpressionStatementTree tree, @Nullable Void unused) {
        if (tree.getExpression() instanceof MethodInvocationTree call) {
            refuse(new TreePath(getCurrentPath(), call));
        }
        return super.visitExpressionStatement(tree, null);
    }

    @Override
    public @Nullable Void visitLambdaExpression(LambdaExpressionTree tree, @Nullable Void unused) {
        if (tree.getBody() instanceof MethodInvocationTree call && isConsumer()) {
            refuse(new TreePath(getCurrentPath(), call));
        }
        return super.visitLambdaExpression(tree, null);
    }

    @Override
    public @Nullable Void visitMemberReference(MemberReferenceTree tree, @Nullable Void unused) {
        if (isConsumer()) {
            refuse(getCurrentPath());
        }
        return super.visitMemberReference(tree, null);
    }

    /** Whether the function at hand takes something and gives nothing. One that takes nothing is how a test expects an error. */
    private boolean isConsumer() {
        return trees.getTypeMirror(getCurrentPath()) instanceof DeclaredType type
                && ElementFilter.methodsIn(elements.getAllMembers((TypeElement) type.asElement())).stream()
                        .anyMatch(method -> method.getModifiers().contains(Modifier.ABSTRACT)
                                && method.getReturnType().getKind() == TypeKind.VOID
                                && !method.getParameters().isEmpty());
    }

    /** The author's own methods may be called for what else they do, and a check that they lose is found when the template is defined. */
    private void refuse(TreePath call) {
        if (trees.getElement(call) instanceof ExecutableElement method
                && method.getKind() == ElementKind.METHOD
                && elements.getPackageOf(method).getQualifiedName().contentEquals(Expr.class.getPackageName())
                && method.getReturnType().getKind() != TypeKind.VOID
                && BUILT.stream().anyMatch(built -> checks.isSubtype(method.getReturnType(), built))) {
            checks.error(
                    call,
                    "The result of `" + method.getSimpleName()
                            + "` is dropped, so the call does nothing: a builder gives a new value and leaves its own as it was."
                            + " Chain the call, or keep its result, as in var next = previous." + method.getSimpleName()
                            + "(...).");
        }
    }
}
