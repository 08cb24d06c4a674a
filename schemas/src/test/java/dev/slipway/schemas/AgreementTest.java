package dev.slipway.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Question;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.node.ObjectNode;

/**
 * Holds each schema against its reader, in both directions. If it fails after a change to a reader,
 * make the text file of that kind, beside {@link Outline}, say the same.
 */
class AgreementTest {
  private static final Outline OUTLINE = new Outline(List.of());
  private static final Set<Key> FROM_TABLE =
      KopsKeys.sections().values().stream()
          .flatMap(section -> section.keys().stream())
          .collect(Collectors.toSet());
  private static final Set<String> WITHOUT_EFFECT = Set.of("field-ignored", "no-equal", "dead-key");
  private static final Set<Question.Form> NARROW =
      EnumSet.of(Question.Form.KEY, Question.Form.BOOL, Question.Form.NUMBER, Question.Form.CHOICE);

  private final List<String> disagreements = new ArrayList<>();
  private final Map<String, Set<Question.Form>> forms = new HashMap<>();
  private final Map<String, Set<String>> keys = new HashMap<>();
  private final Map<String, Set<String>> choices = new HashMap<>();
  private Probes probes;

  static Stream<Named<Kind>> kinds() {
    return Schemas.READ.stream().map(kind -> Named.of(kind.word(), kind));
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void theSchemaSaysWhatTheReaderDoes(Kind kind) {
    probes = new Probes(OUTLINE, kind);
    List<Probes.Place> places = probes.places();
    assertThat(probes.grounds()).isNotEmpty();

    probes.grounds().forEach(this::read);
    List<Reading> full =
        probes.grounds().stream().map(ground -> read(Probes.filled(ground, places))).toList();
    places.stream()
        .filter(place -> !FROM_TABLE.contains(place.key()))
        .forEach(place -> compareMark(place, full));
    keys.get("").removeAll(Set.of("apiVersion", "kind"));
    compare(OUTLINE.section(kind.word()), "");
    for (Probes.Place place : places) {
      compare(place.key().form(), place.pointer());
      compareChoices(place);
      compareDefault(place);
      compareRequired(place);
    }

    assertThat(disagreements).withFailMessage(() -> String.join("\n", disagreements)).isEmpty();
  }

  /**
   * Keys can hide each other in a full document, so one that does not show there is tried alone.
   */
  private void compareMark(Probes.Place place, List<Reading> full) {
    String pointer = place.pointer();
    Caveat caveat = place.key().caveat();
    Optional<Caveat.Kind> marked =
        Optional.ofNullable(caveat).map(Caveat::kind).filter(kind -> kind.underlined);
    Predicate<Reading> shows =
        reading ->
            (Caveat.DORMANT.equals(caveat) || verdict(reading, pointer).equals(marked))
                && (place.key().form() == Form.Scalar.ANY
                    || reading.questions().stream()
                        .anyMatch(question -> question.pointer().equals(pointer)));
    expect(
        full.stream().anyMatch(shows)
            || probes.grounds().stream()
                .map(ground -> read(Probes.filled(ground, List.of(place))))
                .anyMatch(shows),
        pointer,
        marked
            .map(kind -> "is marked as " + kind + ", and not reported so")
            .orElse("is not honoured, and not marked"));
    if (full.getFirst().at(pointer).anyMatch(finding -> finding.code().equals("dead-key"))) {
      hear(
          new Question(
              "",
              pointer.replaceFirst("/[^/]*$", ""),
              Question.Form.KEY,
              List.of(place.key().name())));
    }
    if (marked.isPresent()) {
      Stream.concat(
              caveat.harmless().stream(),
              Stream.of(Json.tree(false)).filter(_ -> caveat.harmlessIfOff()))
          .map(value -> probes.read(Probes.with(probes.grounds().getFirst(), pointer, value)))
          .forEach(
              reading ->
                  expect(
                      verdict(reading, pointer).isEmpty(),
                      pointer,
                      "is reported at a value that is marked as harmless"));
    }
  }

  private Reading read(ObjectNode document) {
    Reading reading = probes.read(document);
    reading.questions().forEach(this::hear);
    return reading;
  }

  private static Optional<Caveat.Kind> verdict(Reading reading, String pointer) {
    if (reading
        .at(pointer)
        .anyMatch(
            finding -> finding.isError() && finding.code().matches(".*-not-built|not-supported"))) {
      return Optional.of(Caveat.Kind.UNBUILT);
    }
    return reading
        .at(pointer)
        .filter(finding -> WITHOUT_EFFECT.contains(finding.code()))
        .findAny()
        .map(_ -> Caveat.Kind.IGNORED);
  }

  private void hear(Question question) {
    forms
        .computeIfAbsent(question.pointer(), _ -> EnumSet.noneOf(Question.Form.class))
        .add(question.form());
    (question.form() == Question.Form.KEY ? keys : choices)
        .computeIfAbsent(question.pointer(), _ -> new TreeSet<>())
        .addAll(question.words());
  }

  private void compare(Form form, String pointer) {
    switch (form) {
      case Form.Scalar scalar -> compareScalar(scalar, pointer);
      case Form.Choice _ -> expectAsked(Question.Form.CHOICE, pointer);
      case Form.ListOf(Form item) -> {
        expectAsked(Question.Form.ITEMS, pointer);
        compare(item, pointer + "/0");
      }
      case Form.MapOf(Form value) -> {
        expectAsked(Question.Form.ENTRIES, pointer);
        compare(value, pointer + "/a");
      }
      case Form.MapOr(Form map, Form.Scalar _) -> compare(map, pointer);
      case Form.Named(String section) -> compare(OUTLINE.section(section), pointer);
      case Form.Mapping mapping when mapping.others() != null ->
          expectAsked(Question.Form.ENTRIES, pointer);
      case Form.Mapping mapping -> {
        Set<String> listed = mapping.keys().stream().map(Key::name).collect(Collectors.toSet());
        Set<String> asked = keys.getOrDefault(pointer, Set.of());
        asked.forEach(
            key ->
                expect(
                    listed.contains(key),
                    pointer + "/" + key,
                    "is read, and missing from the schema"));
        listed.forEach(
            key ->
                expect(
                    asked.contains(key), pointer + "/" + key, "is in the schema, and never read"));
      }
    }
  }

  private void compareScalar(Form.Scalar scalar, String pointer) {
    Set<Question.Form> asked = forms.getOrDefault(pointer, Set.of());
    switch (scalar) {
      case BOOL, FALSE -> expectAsked(Question.Form.BOOL, pointer);
      case NUMBER, PORT -> expectAsked(Question.Form.NUMBER, pointer);
      case TEXT ->
          expect(
              asked.equals(Set.of(Question.Form.TEXT)), pointer, "is text, and read as " + asked);
      case ANY ->
          expect(
              Collections.disjoint(asked, NARROW),
              pointer,
              "may be anything, and is read as " + asked);
    }
  }

  /** The schema has those that the reader takes, and lacks only those that it then refuses. */
  private void compareChoices(Probes.Place place) {
    Form form = place.key().form();
    boolean several = form instanceof Form.ListOf;
    if (!((form instanceof Form.ListOf(Form item) ? item : form) instanceof Form.Choice choice)) {
      return;
    }
    Set<String> listed = new TreeSet<>(choice.offered());
    listed.addAll(choice.tolerated());
    Set<String> all = new TreeSet<>(listed);
    all.addAll(choices.getOrDefault(place.pointer() + (several ? "/0" : ""), Set.of()));
    for (String word : all) {
      boolean taken =
          probes.grounds().stream()
              .map(ground -> probes.read(Probes.with(ground, place.pointer(), Json.tree(word))))
              .anyMatch(
                  reading ->
                      reading
                          .at(place.pointer())
                          .noneMatch(
                              finding -> finding.code().matches("unknown-value|not-supported")));
      expect(
          taken == listed.contains(word),
          place.pointer(),
          (taken ? "takes " : "refuses ") + word + ", and the schema does not");
    }
  }

  private void compareDefault(Probes.Place place) {
    String unset = place.key().unset();
    if (!unset.isEmpty()) {
      ObjectNode ground = probes.grounds().getFirst();
      String without = probes.read(Probes.with(ground, place.pointer(), null)).meaning();
      String with = probes.read(Probes.with(ground, place.pointer(), Json.tree(unset))).meaning();
      expect(with.equals(without), place.pointer(), "has another default than " + unset);
    }
  }

  private void compareRequired(Probes.Place place) {
    if (place.key().required()) {
      Reading without =
          probes.read(Probes.with(probes.grounds().getFirst(), place.pointer(), null));
      expect(
          without.at(place.pointer()).anyMatch(Finding::isError)
              || without.errors() > probes.read(probes.grounds().getFirst()).errors(),
          place.pointer(),
          "is marked as required, and is not missed");
    }
  }

  private void expectAsked(Question.Form form, String pointer) {
    Set<Question.Form> asked = forms.getOrDefault(pointer, Set.of());
    expect(asked.contains(form), pointer, "is listed as " + form + ", and read as " + asked);
  }

  private void expect(boolean holds, String pointer, String otherwise) {
    if (!holds) {
      disagreements.add(pointer + " " + otherwise);
    }
  }
}
