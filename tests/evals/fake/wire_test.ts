import assert from "node:assert/strict";
import { WIRE_FORMS } from "../../../evals/fake/mod.ts";
import { resolveWire } from "../../../evals/fake/wire.ts";
import { LANDMARKS } from "../../../evals/projects/mod.ts";
import { openApi } from "./api.ts";

Deno.test("every wire form shows in some response, and differs from the other forms of its point", async () => {
  const { fake, request, client, dialog } = openApi({ pairLimit: false });
  const [anna, nina] = [client(LANDMARKS.anna).id, client(LANDMARKS.hiddenByBot).id];
  const paths = {
    "/dialog/details/unknown": ["errorChannel", "errorClassKey", "errorCode"],
    "/appeal-categories/list": ["categoryName"],
    "/project/operators": ["surname"],
    "/project/details": ["owner", "dates"],
    "/channels": ["channelActive"],
    [`/clients?clientId=${anna}`]: ["clientById"],
    "/clients?clientId=unknown": ["unknownClientId"],
    [`/client/dialog?clientId=${anna}`]: ["clientDialog"],
    [`/client/dialog?clientId=${anna}&channelType=vk`]: ["noClientDialog"],
    [`/client/details/${anna} /clients?clientId=${anna}`]: ["clientTags"],
    [`/client/get-custom-fields/${nina}`]: ["emptyCustomFields"],
    [`/messages?dialogId=${dialog(LANDMARKS.attachments).id}`]: ["attachmentName", "position"],
    "/template-message/list": ["templateKeys"],
    "/project/api-status": ["gatewayKeys"],
    [`/client/notes-list/${anna}`]: ["noteDate"],
    "/dialogs": ["lastMessage"],
    "/groups": ["groupRows"],
    [`/dialog/sessions/${dialog(LANDMARKS.anna).id}`]: ["sessionOrder"],
    "/messages?dialogId=unknown": ["emptyTotalPages"],
  };
  assert.deepEqual(Object.values(paths).flat().sort(), Object.keys(WIRE_FORMS).sort());
  async function describe(path) {
    const response = await request(path);
    return response.status + await response.text();
  }
  for (const [path, points] of Object.entries(paths)) {
    for (const point of points) {
      const seen = new Set();
      for (const form of WIRE_FORMS[point]) {
        Object.assign(fake.wire, resolveWire({ [point]: form }));
        seen.add((await Promise.all(path.split(" ").map(describe))).join());
      }
      assert.equal(seen.size, new Set(WIRE_FORMS[point]).size, point);
    }
  }
});

Deno.test("each date form names the same moment", async () => {
  const forms = {
    mixed: { date: "2026-03-12T08:50:00+00:00", timezone: "UTC" },
    swapped: "2026-03-12T08:50:00+00:00",
    compact_offset: { date: "2026-03-12T08:50:00+0000", timezone: "UTC" },
    no_offset: { date: "2026-03-12 11:50:00.000000", timezone: "Europe/Moscow" },
  };
  for (const [dates, expected] of Object.entries(forms)) {
    const { get, dialog } = openApi({ wire: { dates } });
    const { items } = await get("/messages", { dialogId: dialog(LANDMARKS.longestWait).id });
    assert.deepEqual(items[0].createdAt, expected);
  }
});

Deno.test("seeds reach every form but those that withhold a fact, and a named form wins", () => {
  const drawn = Array.from({ length: 60 }, (_, seed) => resolveWire({ seed }));
  const missed = Object.entries(WIRE_FORMS)
    .flatMap(([point, forms]) => forms.filter((form) => drawn.every((wire) => wire[point] !== form)).map(() => point));
  assert.deepEqual(missed, ["clientTags", "attachmentName", "dates", "position"]);
  assert.deepEqual(resolveWire({ base: "alternate", dates: "null" }), { ...resolveWire("alternate"), dates: "null" });
  assert.equal(resolveWire("alternate").errorChannel, "http");
});
