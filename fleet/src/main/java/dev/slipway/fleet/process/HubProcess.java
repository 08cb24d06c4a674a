package dev.slipway.fleet.process;

import dev.slipway.fleet.Hub;
import dev.slipway.fleet.gateway.Gateway;
import dev.slipway.fleet.install.HubInstall;
import dev.slipway.fleet.telemetry.Telemetry;
import dev.slipway.kube.client.KubeClient;

/** One replica: it always serves the gateway, and runs the controllers while it leads. */
public final class HubProcess implements AutoCloseable {
  private final Leadership leadership;
  private final Gateway gateway;

  private HubProcess(Leadership leadership, Gateway gateway) {
    this.leadership = leadership;
    this.gateway = gateway;
  }

  /**
   * Returns once the hub serves Clusters, and the controllers run here or another replica leads.
   *
   * @param replica unlike that of any other that runs; with the same again, it leads on at once
   */
  public static HubProcess start(KubeClient hub, Gateway.Settings gateway, String replica)
      throws InterruptedException {
    return start(hub, gateway, replica, Telemetry.silent());
  }

  /** The same, and tells the telemetry how it fares. */
  public static HubProcess start(
      KubeClient hub, Gateway.Settings gateway, String replica, Telemetry telemetry)
      throws InterruptedException {
    HubInstall.install(hub);
    Leadership leadership =
        new Leadership(
            hub,
            replica,
            Leadership.TERM,
            (client, confirmLead) -> Hub.start(client, telemetry, confirmLead)::close);
    telemetry.leadsWhile(leadership::leads);
    try {
      leadership.start();
      // Last, so that whoever gets an answer from a lone replica knows that the controllers run.
      HubProcess process = new HubProcess(leadership, Gateway.start(hub, gateway));
      telemetry.readyUnless(leadership::trouble);
      return process;
    } catch (InterruptedException | RuntimeException e) {
      leadership.close();
      throw e;
    }
  }

  /** Hands the lead back, so that the next replica need not wait for it. */
  @Override
  public void close() {
    leadership.close();
    gateway.close();
  }
}
