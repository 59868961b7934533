package dev.sluice.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Json;
import dev.sluice.common.model.Problem;
import dev.sluice.common.runtime.Keys;
import dev.sluice.common.runtime.Settings;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;

/** The keys of this API. A viewer's may only read. */
final class Operators {
  private final Keys admins;
  private final Keys viewers;

  /** The holder of a key. The name goes into the journal. */
  record Operator(String name, boolean admin) {
    ObjectNode json() {
      return Json.object().put("name", name).put("role", admin ? "admin" : "viewer");
    }
  }

  Operators(Settings settings) {
    admins = Keys.required(settings, "SLUICE_ADMIN_KEY", "admin");
    viewers = Keys.optional(settings, "SLUICE_VIEWER_KEY", "viewer");
  }

  Operator identify(HttpServerRequest request) {
    String token = Keys.bearer(request.getHeader("Authorization"));
    String admin = admins.nameOf(token);
    String viewer = viewers.nameOf(token);
    if (admin != null) {
      return new Operator(admin, true);
    }
    if (viewer == null) {
      throw new Problem(Code.UNAUTHORIZED, "Send an admin or viewer key as Authorization: Bearer.");
    }
    if (!HttpMethod.GET.equals(request.method())) {
      throw new Problem(Code.FORBIDDEN, "A viewer's key may only read.");
    }
    return new Operator(viewer, false);
  }
}
