package dev.slipway.fleet.binding;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * What the hub must remember of the moves that it made unasked. Like {@link Notes}, it is stored in
 * the same write as the clusters that it explains.
 *
 * @param home where the workload was before a cluster failed or was drained; empty if it is there
 * @param homeAffinity the affinity group that it had there
 * @param claimsOn the clusters that it was taken off, on which its volume claims are to stay
 * @param loan null unless it has left a cluster for its maintenance
 */
public record Moves(
    int version,
    List<Target> home,
    String homeAffinity,
    List<Avoided> avoided,
    @Nullable Handover handover,
    List<String> claimsOn,
    @Nullable Loan loan) {
  public static final String ANNOTATION = "slipway.dev/moves";
  private static final int VERSION = 1;
  public static final Moves NONE = new Moves(VERSION, List.of(), "", List.of(), null, List.of());

  /**
   * A cluster that the workload did badly on, and is not sent back to for a while.
   *
   * @param full whether it only lacked a node for some replicas, and may keep the others
   */
  public record Avoided(String cluster, boolean full, long untilEpochSecond) {}

  /**
   * Shares that shrink only once those that grow in their place are healthy.
   *
   * @param from with the shares that they keep until then
   */
  public record Handover(List<Target> from, List<String> to) {}

  /** With nothing on loan. */
  public Moves(
      int version,
      List<Target> home,
      String homeAffinity,
      List<Avoided> avoided,
      @Nullable Handover handover,
      List<String> claimsOn) {
    this(version, home, homeAffinity, avoided, handover, claimsOn, null);
  }

  /** A record that is missing or damaged reads as none. */
  public static Moves of(Binding binding) {
    String text = binding.object().annotation(ANNOTATION);
    try {
      Moves moves = text.startsWith("{") ? Json.read(Json.parse(text), Moves.class) : NONE;
      return moves.version == VERSION ? moves : NONE;
    } catch (JacksonException _) {
      return NONE;
    }
  }

  public Moves withHome(List<Target> targets, String affinity) {
    return new Moves(VERSION, targets, affinity, avoided, handover, claimsOn, loan);
  }

  public Moves withAvoided(List<Avoided> clusters) {
    return new Moves(VERSION, home, homeAffinity, clusters, handover, claimsOn, loan);
  }

  public Moves withHandover(@Nullable Handover next) {
    return new Moves(VERSION, home, homeAffinity, avoided, next, claimsOn, loan);
  }

  public Moves withClaimsOn(List<String> clusters) {
    return new Moves(VERSION, home, homeAffinity, avoided, handover, clusters, loan);
  }

  public Moves withLoan(@Nullable Loan next) {
    return new Moves(VERSION, home, homeAffinity, avoided, handover, claimsOn, next);
  }
}
