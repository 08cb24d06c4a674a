package dev.slipway.components.engine;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.slipway.core.finding.Failure;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.helm.Revision;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What Slipway has installed in a cluster, read from the cluster alone. It changes nothing. */
public final class Inventory {
  private static final List<Resource> RUNNING =
      List.of(Kinds.DEPLOYMENT, Kinds.STATEFUL_SET, Kinds.DAEMON_SET);

  /**
   * One component.
   *
   * @param stack what asked for it, such as the platform
   * @param charts each with its version
   * @param lacks what is amiss with its releases and their pods, a sentence each
   */
  @JsonInclude(JsonInclude.Include.ALWAYS)
  public record Item(String stack, String name, List<String> charts, List<String> lacks) {
    private Item and(Item other) {
      return new Item(
          stack,
          name,
          Stream.concat(charts.stream(), other.charts.stream()).toList(),
          Stream.concat(lacks.stream(), other.lacks.stream()).toList());
    }
  }

  private Inventory() {}

  /** By name. Helm keeps its records in Secrets, so this takes the right to list those. */
  public static List<Item> of(KubeClient client) {
    Map<String, Item> items = new TreeMap<>();
    Revision.labelled(client, Marks.STACK + ",status!=superseded").stream()
        .sorted()
        .flatMap(release -> Revision.latest(client, release).stream())
        .filter(revision -> revision.labels().containsKey(Marks.STACK))
        .map(revision -> describe(client, revision))
        .forEach(item -> items.merge(item.name() + " " + item.stack(), item, Item::and));
    return List.copyOf(items.values());
  }

  private static Item describe(KubeClient client, Revision revision) {
    String stack = revision.labels().getOrDefault(Marks.STACK, "");
    String name = revision.labels().getOrDefault(Marks.COMPONENT, revision.release().name());
    Revision.Content content;
    try {
      content = revision.content();
    } catch (Failure damaged) {
      return new Item(stack, name, List.of(), List.of(damaged.getMessage()));
    }
    List<String> lacks = new ArrayList<>();
    if (!revision.status().equals("deployed")) {
      lacks.add("The release %s is %s.".formatted(revision.release(), revision.status()));
    }
    for (KubeObject object : content.objects()) {
      Key key =
          new Key(
              object.namespace().isEmpty() ? revision.release().namespace() : object.namespace(),
              object.name());
      RUNNING.stream()
          .filter(kind -> kind.kind().equals(object.kind()))
          .findFirst()
          .flatMap(
              kind ->
                  client
                      .get(kind, key)
                      .map(live -> Health.lack(live, List.of()))
                      .orElse(Optional.of("is missing")))
          .ifPresent(lack -> lacks.add("%s %s %s.".formatted(object.kind().name(), key, lack)));
    }
    return new Item(stack, name, List.of(content.chart() + " " + content.chartVersion()), lacks);
  }
}
