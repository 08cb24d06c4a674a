package dev.slipway.hosts.doctor;

import dev.slipway.core.json.Json;
import dev.slipway.core.pki.Pem;
import dev.slipway.doctor.gather.secrets.Scrubber;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads what {@code examine.sh} printed. What it cannot make sense of stays unknown. */
final class ReadingParser {
  private static final Pattern ALARM = Pattern.compile("NOSPACE|CORRUPT");
  private static final int MOST_WORDS = 8;

  private record Section(List<String> words, List<String> lines) {
    String word(int index) {
      return index < words.size() ? words.get(index) : "";
    }

    long number(int index) {
      return ReadingParser.number(word(index));
    }

    String text() {
      return String.join("\n", lines);
    }
  }

  private final List<Section> sections = new ArrayList<>();

  private ReadingParser(String output) {
    for (String line : output.split("\n")) {
      if (line.startsWith("== ")) {
        sections.add(
            new Section(List.of(line.substring(3).split(" ", MOST_WORDS)), new ArrayList<>()));
      } else if (line.startsWith(" ") && !sections.isEmpty()) {
        sections.getLast().lines().add(line.substring(1));
      }
    }
  }

  /** The script ran between these two times of the operator's clock. */
  static Reading parse(String output, Instant sent, Instant received) {
    ReadingParser parser = new ReadingParser(output);
    return new Reading(
        parser.all("slipway").findAny().isPresent(),
        parser.clock(sent, received),
        Stream.concat(
                parser.all("unit").map(ReadingParser::unit),
                parser.all("pod").map(ReadingParser::pod))
            .toList(),
        parser.all("certificate").flatMap(section -> certificate(section).stream()).toList(),
        parser.disks(),
        new Reading.Memory(
            parser.memory("MemTotal:"),
            parser.memory("MemAvailable:"),
            parser.memory("SwapTotal:")),
        parser.one("etcd", "health").map(parser::member).orElse(null));
  }

  private Stream<Section> all(String kind) {
    return sections.stream().filter(section -> section.word(0).equals(kind));
  }

  private Optional<Section> one(String kind, String name) {
    return all(kind).filter(section -> section.word(1).equals(name)).findFirst();
  }

  private static long number(String text) {
    return text.matches("\\d{1,18}") ? Long.parseLong(text) : 0;
  }

  private Reading.Clock clock(Instant sent, Instant received) {
    long began = all("began").mapToLong(it -> it.number(1)).findFirst().orElse(0);
    long ended = all("ended").mapToLong(it -> it.number(1)).findFirst().orElse(0);
    return began == 0 || ended == 0
        ? new Reading.Clock(0, 0)
        : new Reading.Clock(ended - received.toEpochMilli(), began - sent.toEpochMilli());
  }

  private static Reading.Program unit(Section section) {
    Reading.State state =
        switch (section.word(3)) {
          case "active", "reloading" -> Reading.State.RUNNING;
          case "failed" -> Reading.State.ENDED;
          case "inactive" ->
              section.word(2).equals("not-found") ? Reading.State.ABSENT : Reading.State.STOPPED;
          default ->
              section.word(4).startsWith("auto-restart")
                  ? Reading.State.ENDED
                  : Reading.State.CHANGING;
        };
    boolean masked = section.word(2).equals("masked");
    return new Reading.Program(
        section.word(1),
        true,
        masked && state != Reading.State.RUNNING ? Reading.State.MASKED : state,
        masked || section.word(5).equals("disabled"),
        lastWords(section));
  }

  private static Reading.Program pod(Section section) {
    Reading.State state =
        switch (section.word(2)) {
          case "up" -> Reading.State.RUNNING;
          case "absent" -> Reading.State.ABSENT;
          default -> section.lines().isEmpty() ? Reading.State.CHANGING : Reading.State.ENDED;
        };
    return new Reading.Program(section.word(1), false, state, false, lastWords(section));
  }

  private static List<String> lastWords(Section section) {
    return section.lines().stream().map(new Scrubber()::scrub).toList();
  }

  private static Optional<Reading.Certificate> certificate(Section section) {
    try {
      X509Certificate found = Pem.certificates(section.text()).getFirst();
      return Optional.of(
          new Reading.Certificate(
              section.word(1),
              found.getNotBefore().toInstant().toString(),
              found.getNotAfter().toInstant().toString()));
    } catch (IllegalArgumentException _) {
      // As for a kubeconfig that names a file, which is read by itself.
      return Optional.empty();
    }
  }

  private List<Reading.Disk> disks() {
    return all("disk")
        .filter(disk -> disk.number(3) > 0)
        .collect(
            Collectors.groupingBy(
                disk -> disk.word(1) + "/" + disk.word(3), LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(
            same -> {
              Section disk = same.getFirst();
              return new Reading.Disk(
                  same.stream().map(it -> it.word(7)).toList(),
                  disk.number(2) * disk.number(3),
                  disk.number(2) * disk.number(4),
                  disk.number(5),
                  disk.number(6));
            })
        .toList();
  }

  private long memory(String name) {
    return one("memory", name).map(it -> it.number(2) * 1024).orElse(0L);
  }

  private Reading.Member member(Section health) {
    JsonNode answer = json("health");
    JsonNode status = json("status");
    String complaint =
        answer.has("health")
            ? Json.text(answer.path("reason"))
            : health.text().lines().findFirst().orElse("");
    return new Reading.Member(
        Json.text(answer.path("health")).equals("true"),
        complaint,
        ALARM
            .matcher(complaint + status.path("errors"))
            .results()
            .map(MatchResult::group)
            .distinct()
            .toList(),
        number(Json.text(status.path("dbSize"))),
        Json.items(json("members").path("members"))
            .filter(member -> !Json.isTrue(member.path("isLearner")))
            .map(
                member ->
                    member.has("name")
                        ? Json.text(member.path("name"))
                        : String.join(",", Json.strings(member.path("peerURLs"))))
            .sorted()
            .toList());
  }

  private JsonNode json(String question) {
    try {
      return one("etcd", question).map(it -> Json.parse(it.text())).orElseGet(Json::object);
    } catch (JacksonException _) {
      return Json.object();
    }
  }
}
