package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Watches the members themselves, and notes each deletion that no wish can account for. */
final class Witness implements AutoCloseable {
  private record Copy(String member, String name) {}

  private final List<Informer<KubeObject>> informers = new ArrayList<>();
  private final Map<Copy, Integer> sizes = new HashMap<>();
  private final Map<String, List<Wish>> wishes = new HashMap<>();
  private final List<String> losses = new ArrayList<>();
  private int deletions;

  void watch(String member, KubeClient client) throws InterruptedException {
    for (Resource resource : Wish.KINDS) {
      Informer<KubeObject> informer =
          new Informer<>(client, resource.kind(), Query.in(Wish.NAMESPACE), Informer::trimmed);
      informers.add(informer);
      informer
          .cache()
          .listen((key, before, after) -> see(new Copy(member, key.name()), before, after));
      informer.start();
      informer.awaitSynced();
    }
  }

  /**
   * Call it before the hub is told. Until the fleet has settled, a member may follow any of them.
   */
  synchronized void allow(Wish wish) {
    wishes.computeIfAbsent(wish.key().name(), _ -> new ArrayList<>()).add(wish);
  }

  /**
   * Asserts that the members hold what is wished last and no more, and then forgets earlier wishes.
   */
  synchronized void settle() {
    Map<Copy, Integer> wanted = new HashMap<>();
    wishes.forEach(
        (name, all) ->
            Wish.MEMBERS.forEach(
                member -> wanted.put(new Copy(member, name), all.getLast().sizeOn(member))));
    wanted.values().removeIf(size -> size == 0);
    assertThat(sizes).containsExactlyInAnyOrderEntriesOf(wanted);
    wishes.values().forEach(all -> all.subList(0, all.size() - 1).clear());
  }

  synchronized List<String> losses() {
    return List.copyOf(losses);
  }

  synchronized int deletions() {
    return deletions;
  }

  private synchronized void see(Copy copy, KubeObject before, KubeObject after) {
    if (!wishes.containsKey(copy.name())) {
      return;
    }
    if (before != null && (after == null || !after.uid().equals(before.uid()))) {
      sizes.remove(copy);
      deletions++;
      if (!mayGo(copy)) {
        losses.add("%s, with the wishes %s".formatted(copy, wishes.get(copy.name())));
      }
    }
    if (after != null) {
      sizes.put(copy, Wish.sizeOf(after));
    }
  }

  private boolean mayGo(Copy copy) {
    int elsewhere =
        Wish.MEMBERS.stream()
            .mapToInt(member -> sizes.getOrDefault(new Copy(member, copy.name()), 0))
            .sum();
    return wishes.get(copy.name()).stream()
        .anyMatch(
            wish ->
                wish.size() == 0
                    || (wish.divided()
                        ? elsewhere >= wish.size()
                        : wish.sizeOn(copy.member()) == 0 && elsewhere > 0));
  }

  @Override
  public void close() {
    informers.forEach(Informer::close);
  }
}
