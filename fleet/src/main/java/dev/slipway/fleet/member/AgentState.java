package dev.slipway.fleet.member;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/**
 * How an agent fares, in its own words. It is kept on the member, since it matters most while the
 * hub cannot hear it.
 *
 * @param attempt the run of {@code register} whose settings this is about
 * @param holder the agent's pod or process
 * @param problem null while the hub takes its heartbeats
 * @param at when it was said, by the agent's clock
 */
public record AgentState(
    int version, String attempt, String holder, @Nullable Problem problem, @Nullable Instant at) {
  public static final int VERSION = 1;

  /** A living agent says it again this often. */
  public static final Duration REPEATED = Duration.ofSeconds(15);

  private static final String FIELD = "state";

  public record Problem(String code, String message, String fix) {
    public Finding finding() {
      return Finding.error(code, "Deployment " + Agents.HOME, message, fix);
    }
  }

  /** Empty if no agent has spoken, or not in this version's words. */
  public static Optional<AgentState> read(KubeClient member) {
    return member
        .get(Resource.CONFIG_MAPS, Agents.HOME)
        .flatMap(map -> parse(Json.text(map.json().path("data").path(FIELD))));
  }

  static Optional<AgentState> parse(String text) {
    try {
      return Optional.of(Json.read(Json.parse(text), AgentState.class))
          .filter(state -> state.version == VERSION);
    } catch (JacksonException _) {
      return Optional.empty();
    }
  }

  public void write(KubeClient member) {
    ObjectNode map = Resource.CONFIG_MAPS.blank(Agents.HOME);
    map.putObject("data").put(FIELD, Json.tree(this).toString());
    member.apply(Resource.CONFIG_MAPS, map);
  }
}
