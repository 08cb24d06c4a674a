package dev.slipway.doctor.evidence;

import dev.slipway.core.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * All that a diagnosis rests on. It holds no secret, so it can be saved and passed on as it is.
 *
 * @param taken by the cluster's clock, as ISO text
 * @param version the API server's, such as v1.34.3; "" if unknown
 * @param served by API version, its kinds and their plurals; empty if unknown
 * @param unanswered the API versions that are registered but did not answer
 * @param exhibits what is no object, such as a host's units, by a name that its rules know
 * @param gaps what could not be read
 */
public record Evidence(
    String taken,
    String version,
    Map<String, Map<String, String>> served,
    List<String> unanswered,
    List<Listing> listings,
    List<Log> logs,
    Map<String, JsonNode> exhibits,
    List<Gap> gaps) {

  /**
   * Objects of one kind.
   *
   * @param kind as {@link Ref#kindOf} spells it
   * @param namespace "" for all
   * @param complete whether what is not among the items does not exist there
   */
  public record Listing(String kind, String namespace, boolean complete, List<ObjectNode> items) {}

  /**
   * The end of a container's output.
   *
   * @param previous whether it is of the run before the current one
   * @param text each line led by its time and a space, where the source has times
   */
  public record Log(
      String namespace, String pod, String container, boolean previous, String text) {}

  /**
   * Something that stays unknown.
   *
   * @param what completes "Could not read ...", such as "the Secrets"
   * @param why a clause, such as "this user may not list them"
   * @param blinding whether trouble may go unnoticed for it, and not just unexplained
   */
  public record Gap(String what, String why, String fix, boolean blinding) {
    public Gap(String what, String why, String fix) {
      this(what, why, fix, false);
    }
  }

  /** Nothing seen yet. */
  public static Evidence at(Instant time) {
    return new Evidence(
        time.toString(), "", Map.of(), List.of(), List.of(), List.of(), Map.of(), List.of());
  }

  /** This and the other together, at this one's time. */
  public Evidence and(Evidence other) {
    return new Evidence(
        taken,
        version.isEmpty() ? other.version : version,
        both(served, other.served),
        both(unanswered, other.unanswered),
        both(listings, other.listings),
        both(logs, other.logs),
        both(exhibits, other.exhibits),
        both(gaps, other.gaps));
  }

  public Evidence withListings(List<Listing> more) {
    return new Evidence(
        taken, version, served, unanswered, both(listings, more), logs, exhibits, gaps);
  }

  /** Without the listings of these kinds, which so become unknown. */
  public Evidence without(Set<String> kinds) {
    List<Listing> kept = listings.stream().filter(it -> !kinds.contains(it.kind())).toList();
    return new Evidence(taken, version, served, unanswered, kept, logs, exhibits, gaps);
  }

  public Evidence withLogs(List<Log> more) {
    return new Evidence(
        taken, version, served, unanswered, listings, both(logs, more), exhibits, gaps);
  }

  /** Adds a record or a tree. Its shape is part of the stored format. */
  public Evidence withExhibit(String name, Object exhibit) {
    return new Evidence(
        taken,
        version,
        served,
        unanswered,
        listings,
        logs,
        both(exhibits, Map.of(name, Json.tree(exhibit))),
        gaps);
  }

  public Evidence withGaps(List<Gap> more) {
    return new Evidence(
        taken, version, served, unanswered, listings, logs, exhibits, both(gaps, more));
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static <T> Map<String, T> both(Map<String, T> first, Map<String, T> second) {
    Map<String, T> all = new TreeMap<>(first);
    all.putAll(second);
    return all;
  }
}
