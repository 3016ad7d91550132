package dev.edk.cli.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.alg.layered.options.NodePlacementStrategy;
import org.eclipse.elk.core.RecursiveGraphLayoutEngine;
import org.eclipse.elk.core.math.ElkPadding;
import org.eclipse.elk.core.options.CoreOptions;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.options.EdgeRouting;
import org.eclipse.elk.core.util.ElkUtil;
import org.eclipse.elk.core.util.NullElkProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/** Boxes in layers from left to right, and edges that go around them, as ELK places them. Each edge has a track of its own. */
record GraphLayout(Point size, Map<String, Point> corners, Map<Edge, List<Point>> routes) {
    record Point(double x, double y) {}

    record Edge(String from, String to) {}

    static GraphLayout of(Map<String, Point> sizes, List<Edge> edges) {
        ElkNode graph = ElkGraphUtil.createGraph();
        graph.setProperty(CoreOptions.ALGORITHM, LayeredOptions.ALGORITHM_ID)
                .setProperty(CoreOptions.DIRECTION, Direction.RIGHT)
                .setProperty(CoreOptions.EDGE_ROUTING, EdgeRouting.ORTHOGONAL)
                .setProperty(CoreOptions.PADDING, new ElkPadding(14))
                .setProperty(CoreOptions.SPACING_NODE_NODE, 14.0)
                .setProperty(CoreOptions.SPACING_EDGE_EDGE, 7.0)
                .setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 32.0)
                .setProperty(LayeredOptions.SPACING_EDGE_NODE_BETWEEN_LAYERS, 14.0)
                .setProperty(LayeredOptions.SPACING_EDGE_EDGE_BETWEEN_LAYERS, 7.0)
                .setProperty(LayeredOptions.NODE_PLACEMENT_STRATEGY, NodePlacementStrategy.NETWORK_SIMPLEX);
        Map<String, ElkNode> nodes = new LinkedHashMap<>();
        sizes.forEach((name, size) -> {
            ElkNode node = ElkGraphUtil.createNode(graph);
            node.setDimensions(size.x(), size.y());
            nodes.put(name, node);
        });
        Map<Edge, ElkEdge> made = new LinkedHashMap<>();
        edges.forEach(
                edge -> made.put(edge, ElkGraphUtil.createSimpleEdge(nodes.get(edge.from()), nodes.get(edge.to()))));

        new RecursiveGraphLayoutEngine().layout(graph, new NullElkProgressMonitor());

        Map<String, Point> corners = new LinkedHashMap<>();
        nodes.forEach((name, node) -> corners.put(name, new Point(node.getX(), node.getY())));
        Map<Edge, List<Point>> routes = new LinkedHashMap<>();
        made.forEach((edge, routed) -> routes.put(
                edge,
                ElkUtil.createVectorChain(routed.getSections().get(0)).stream()
                        .map(point -> new Point(point.x, point.y))
                        .toList()));
        return new GraphLayout(new Point(graph.getWidth(), graph.getHeight()), corners, routes);
    }
}
