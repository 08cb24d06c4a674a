package dev.slipway.doctor.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.doctor.Scene;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TracerTest {
  private static final Cluster EMPTY = new Cluster(Scene.of("").evidence());

  private final Notes notes = new Notes();

  @Test
  void oneCauseGathersItsSymptomsNearestFirst() {
    chain(1, 2, 3);
    notes.cause(cause("broken", 3));
    notes.cause(cause("broken", 3));

    assertThat(findings())
        .singleElement()
        .extracting(Finding::symptoms)
        .isEqualTo(List.of("Thing n/3 fails", "Thing n/2 fails", "Thing n/1 fails"));
  }

  @Test
  void detailsKeepCausesApart() {
    chain(1);
    notes.cause(cause("broken", 1).about("a"));
    notes.cause(cause("broken", 1).about("b"));

    assertThat(codes()).containsExactly("broken", "broken");
  }

  @Test
  void whatHurtsNothingIsReportedOnlyIfItsHarmIsCertain() {
    notes.symptom(Symptom.quiet(ref(1), "is idle"));
    notes.cause(cause("harmless", 1));
    notes.cause(cause("certain", 2).always());

    assertThat(codes()).containsExactly("certain");
  }

  @Test
  void aLastResortYieldsToACauseUpstream() {
    chain(1, 2);
    chain(3);
    notes.cause(cause("yields", 1).lastResort());
    notes.cause(cause("root", 2));
    notes.cause(cause("stands", 3).lastResort());

    assertThat(codes()).containsExactly("root", "stands");
  }

  @Test
  void aCauseOutsideACircleExplainsAllInIt() {
    chain(1, 2, 1, 3);
    notes.cause(cause("root", 3));

    assertThat(findings()).singleElement().satisfies(it -> assertThat(it.symptoms()).hasSize(3));
  }

  @Test
  void aCircleWithoutACauseIsOneUnknown() {
    chain(1, 2, 3, 1);

    assertThat(codes()).containsExactly("unknown-trouble");
  }

  @Test
  void unknownTroubleDoesNotRepeatItself() {
    chain(1, 2);

    assertThat(findings().getFirst().message()).startsWith("Thing n/2 fails.");
    assertThat(findings().getFirst().symptoms()).containsExactly("Thing n/1 fails");
  }

  @Test
  void aLongChainIsFollowedToItsEnd() {
    chain(IntStream.rangeClosed(0, 30_000).toArray());
    notes.cause(cause("root", 30_000));

    assertThat(codes()).containsExactly("root");
  }

  @Property(tries = 300, seed = "4")
  void everySymptomIsReportedWhateverTheOrderOfRules(@ForAll long seed) {
    Random random = new Random(seed);
    List<Consumer<Notes>> rules = new ArrayList<>();
    Set<Ref> suffering = new TreeSet<>();
    for (int i = 0; i < 10; i++) {
      Symptom.Weight weight = List.of(Symptom.Weight.values()).get(random.nextInt(4));
      Symptom symptom = new Symptom(ref(random.nextInt(10)), weight, "fails " + i, List.of());
      Ref from = ref(random.nextInt(10));
      Ref to = ref(random.nextInt(10));
      Cause cause = cause("code" + i, random.nextInt(30));
      Cause standing = List.of(cause, cause.always(), cause.lastResort()).get(random.nextInt(3));
      rules.addAll(
          List.of(it -> it.symptom(symptom), it -> it.link(from, to), it -> it.cause(standing)));
      if (weight != Symptom.Weight.QUIET) {
        suffering.add(symptom.subject());
      }
    }
    List<Diagnosis.Verdict> verdicts = trace(rules);
    Collections.shuffle(rules, random);

    assertThat(trace(rules)).isEqualTo(verdicts);
    assertThat(verdicts.stream().flatMap(it -> it.involved().stream())).containsAll(suffering);
  }

  private static List<Diagnosis.Verdict> trace(List<Consumer<Notes>> rules) {
    Notes noted = new Notes();
    rules.forEach(rule -> rule.accept(noted));
    return Tracer.trace(EMPTY, noted);
  }

  /** Each fails, and waits for the next. */
  private void chain(int... things) {
    for (int i = 0; i < things.length; i++) {
      notes.symptom(Symptom.acute(ref(things[i]), "fails"));
      if (i > 0) {
        notes.link(ref(things[i - 1]), ref(things[i]));
      }
    }
  }

  private List<Finding> findings() {
    return new Diagnosis(Tracer.trace(EMPTY, notes)).findings();
  }

  private List<String> codes() {
    return findings().stream().map(Finding::code).toList();
  }

  private static Cause cause(String code, int thing) {
    return Cause.of(code, ref(thing), "It is wrong.", "Mend it.").explains(ref(thing));
  }

  private static Ref ref(int thing) {
    return new Ref("Thing", "n", String.valueOf(thing));
  }
}
