package dev.edk.internal.describe;

import dev.edk.internal.graph.Pipeline;
import java.util.List;
import java.util.Optional;

/** The chains of unnamed steps that a pipeline reads. Their generated names are never shown to a user. */
record UnnamedSteps(Pipeline owner) {
    Optional<Pipeline> find(String name) {
        return owner.unnamed().stream()
                .filter(chain -> chain.name().equals(name))
                .findFirst();
    }

    /** The text with each made name put in words, as in "(steps on Source.Sales)". Several chains are numbered. */
    String inWords(String text) {
        String shown = text;
        List<Pipeline> chains = owner.unnamed();
        for (int i = 0; i < chains.size(); i++) {
            shown = shown.replace(
                    chains.get(i).name(),
                    "(steps " + (chains.size() > 1 ? (i + 1) + " " : "") + "on " + start(chains.get(i)) + ")");
        }
        return shown;
    }

    /** What its first step reads. */
    String start(Pipeline chain) {
        return chain.input().equals(Pipeline.NOTHING)
                ? "no rows"
                : find(chain.input()).map(this::start).orElse(chain.input());
    }
}
