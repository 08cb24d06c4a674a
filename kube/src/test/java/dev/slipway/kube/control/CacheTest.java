package dev.slipway.kube.control;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class CacheTest {
  private static final Key KEY = Key.of("a");

  private final Cache<Long> cache = new Cache<>(KubeObject::revision);

  private static KubeObject at(Key key, long revision) {
    ObjectNode object = Resource.NODES.blank(key);
    object.withObjectProperty("metadata").put("resourceVersion", Long.toString(revision));
    return new KubeObject(object);
  }

  @Test
  void aLateAnswerDoesNotBringBackADeletedObject() {
    cache.saw(at(KEY, 5));
    cache.sawDeleted(at(KEY, 6));
    cache.wrote(at(KEY, 5));
    assertThat(cache.get(KEY)).isEmpty();
  }

  @Test
  void aListDoesNotRemoveWhatWasWrittenAfterIt() {
    cache.saw(at(Key.of("gone"), 3));
    cache.wrote(at(KEY, 9));
    cache.replace(List.of(), 8);
    assertThat(cache.keys()).containsExactly(KEY);
  }

  @Test
  void aListFromARestoredServerIsTheOnlyTruth() {
    cache.replace(List.of(cache.read(at(KEY, 90)), cache.read(at(Key.of("lost"), 95))), 100);
    cache.replace(List.of(cache.read(at(KEY, 10))), 20);
    assertThat(cache.values()).containsExactly(10L);
    cache.wrote(at(KEY, 21));
    assertThat(cache.values()).containsExactly(21L);
  }

  @Test
  void anIndexFollowsTheCache() {
    cache.saw(at(Key.of("b"), 2));
    Index<Long, Long> byParity = cache.index(revision -> List.of(revision % 2));
    cache.saw(at(KEY, 4));
    assertThat(byParity.get(0L)).containsExactly(4L, 2L);

    cache.saw(at(KEY, 5));
    cache.sawDeleted(at(Key.of("b"), 6));
    assertThat(byParity.get(0L)).isEmpty();
    assertThat(byParity.get(1L)).containsExactly(5L);
  }

  /** The watch shows a history in order, while the answers to its writes arrive at any time. */
  @Property(seed = "1")
  void itNeverGoesBackAndEndsAtTheTruth(@ForAll @LongRange(max = 1_000_000) long seed) {
    Random random = new Random(seed);
    Cache<Long> subject = new Cache<>(KubeObject::revision);
    Map<Key, Long> truth = new HashMap<>();
    List<Runnable> arrivals = new ArrayList<>();
    List<KubeObject> answers = new ArrayList<>();
    for (long revision = 1; revision <= 20; revision++) {
      KubeObject object = at(Key.of("k" + random.nextInt(3)), revision);
      if (random.nextInt(3) == 0 && truth.remove(object.key()) != null) {
        arrivals.add(() -> subject.sawDeleted(object));
      } else {
        truth.put(object.key(), revision);
        arrivals.add(() -> subject.saw(object));
        answers.add(object);
      }
    }
    answers.forEach(
        answer -> arrivals.add(random.nextInt(arrivals.size() + 1), () -> subject.wrote(answer)));

    Map<Key, List<Long>> shown = new HashMap<>();
    subject.listen(
        (key, _, after) -> {
          if (after != null) {
            shown.computeIfAbsent(key, _ -> new ArrayList<>()).add(after);
          }
        });
    arrivals.forEach(Runnable::run);

    shown.values().forEach(revisions -> assertThat(revisions).isSorted().doesNotHaveDuplicates());
    assertThat(subject.values()).containsExactlyInAnyOrderElementsOf(truth.values());
  }
}
