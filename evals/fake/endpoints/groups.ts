import type { FakeGroup } from "../../projects/types.ts";
import { ApiError, type Call, type Endpoints, requiredFlag, rowOf, withId } from "../call.ts";
import { operatorStub } from "../encode.ts";

function groupView(group: FakeGroup): object {
  return { ...group, description: "", color: "#44aa66" };
}

function groupRow(call: Call, group: FakeGroup): object {
  if (call.wire.groupRows === "whole") return groupView(group);
  return { id: group.id, title: group.name, operators: group.operatorIds.map((id) => operatorStub(call, id)) };
}

/** An endpoint that changes how one operator or one channel stands in a group. */
function change(
  key: "operatorId" | "channelId",
  apply: (group: FakeGroup, id: string, call: Call) => void,
): Endpoints[string] {
  return (call) => {
    const rows: { id: string }[] = key === "operatorId" ? call.project.operators : call.project.channels;
    apply(rowOf(call, call.project.groups), rowOf(call, rows, key).id, call);
    return true;
  };
}

export const GROUPS: Endpoints = {
  "GET /groups": (call) => call.project.groups.map((group) => groupRow(call, group)),
  "GET /group/view/{id}": (call) => groupView(rowOf(call, call.project.groups)),

  "POST /group/add-member/{id}": change("operatorId", (group, id) => {
    group.operatorIds = withId(group.operatorIds, id, true);
  }),

  "POST /group/remove-member/{id}": change("operatorId", (group, id) => {
    group.operatorIds = withId(group.operatorIds, id, false);
    group.supervisorIds = withId(group.supervisorIds, id, false);
  }),

  "POST /group/set-supervisor/{id}": change("operatorId", (group, id, call) => {
    if (!group.operatorIds.includes(id)) throw new ApiError(400, "Оператор не состоит в группе.");
    group.supervisorIds = withId(group.supervisorIds, id, requiredFlag(call, "isSupervisor"));
  }),

  "POST /group/add-channel/{id}": change("channelId", (group, channelId) => {
    if (group.channels.some((link) => link.channelId === channelId)) return;
    group.channels.push({ channelId, canViewOtherDialogs: false });
  }),

  "POST /group/remove-channel/{id}": change("channelId", (group, id) => {
    group.channels = group.channels.filter((link) => link.channelId !== id);
  }),

  "POST /group/set-channel-visibility/{id}": change("channelId", (group, id, call) => {
    const link = group.channels.find((each) => each.channelId === id);
    if (!link) throw new ApiError(400, "Канал не привязан к группе.");
    link.canViewOtherDialogs = requiredFlag(call, "canViewOtherDialogs");
  }),
};
