package dev.edk.internal.facade;

import dev.edk.dsl.Template;
import dev.edk.internal.graph.Graph;

/** Reaches the graph within a {@link Template}, which the public API does not show. */
public final class Templates {
    private Templates() {}

    public static Graph graph(Template template) {
        try {
            var graph = Template.class.getDeclaredField("graph");
            graph.setAccessible(true);
            return (Graph) graph.get(template);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("edk-core is incomplete", e);
        }
    }

    /** For a graph that no builder has made here, such as that of a template.json. */
    public static Template of(Graph graph) {
        try {
            var constructor = Template.class.getDeclaredConstructor(Graph.class);
            constructor.setAccessible(true);
            return constructor.newInstance(graph);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("edk-core is incomplete", e);
        }
    }
}
