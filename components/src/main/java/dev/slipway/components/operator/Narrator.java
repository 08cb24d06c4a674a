package dev.slipway.components.operator;

import dev.slipway.components.engine.Proposal;
import dev.slipway.core.json.Json;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Step;
import dev.slipway.kube.client.ApiException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells what a run changes, and that it waits for a component, while it does. */
final class Narrator implements Progress {
  private static final Logger LOG = LoggerFactory.getLogger(Narrator.class);

  private final StatusWriter status;
  private final Set<String> changes = new HashSet<>();
  private final Map<String, String> underWay = new TreeMap<>();
  private final Set<String> helmRan = new TreeSet<>();

  Narrator(StatusWriter status, Proposal proposal) {
    this.status = status;
    for (Proposal.Change change : proposal.changes()) {
      changes.add(change.id());
      underWay.putIfAbsent(change.subject(), change.description());
    }
  }

  /** The components whose releases it has tried to change. */
  Set<String> changed() {
    return helmRan;
  }

  @Override
  public void planned(Plan plan) {
    if (!changes.isEmpty()) {
      say("Progressing");
    }
  }

  @Override
  public void started(Step step) {
    if (changes.contains(step.id())) {
      status.inform("Changing", step.description());
    }
    if (step.id().startsWith("install/")) {
      helmRan.add(step.subject());
    }
  }

  /** A wait says what it has seen, after a colon, only once it has seen something amiss. */
  @Override
  public void status(Step step, String waiting) {
    if (changes.contains(step.id()) || !waiting.contains(": ")) {
      return;
    }
    // The doctor's guess that may follow has not been cleared of the spec's secrets.
    String text = waiting.split("\\. ", 2)[0];
    LOG.info("{}: {}", step.subject(), text);
    // One that is known to have failed keeps its cause, until there is a better word on it.
    boolean saidHealthy =
        Json.items(status.subject().status().path("conditions"))
            .filter(it -> Json.text(it.path("type")).equals(Statement.typeOf(step.subject())))
            .anyMatch(it -> Json.text(it.path("status")).equals("True"));
    if (saidHealthy && underWay.putIfAbsent(step.subject(), text) == null) {
      say(changes.isEmpty() ? "Unhealthy" : "Progressing");
    }
  }

  private void say(String reason) {
    try {
      status.write(Statement.underWay(reason, underWay), List.of());
    } catch (ApiException e) {
      LOG.warn("The status could not be written: {}", e.getMessage());
    }
  }
}
