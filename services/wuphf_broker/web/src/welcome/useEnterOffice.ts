import { useNavigate } from "react-router";
import { api, bodyOf } from "../api/client";
import { useAction } from "../api/useAction";
import { channelUrl } from "../routes";

/** Ends the onboarding for good, and opens the main channel, with a first message if there is one. */
export function useEnterOffice() {
  const navigate = useNavigate();
  const { run, isPending, error } = useAction(
    async (content: string, headers) => {
      const channel = (await bodyOf(api.POST("/api/onboarding/finish", { headers }))).main_channel;
      if (content) await api.POST("/api/messages", { body: { channel, content, tagged: [] }, headers });
      return channel;
    },
    ["/api/onboarding"],
  );
  const enter = (message = "") => run(message, (channel) => navigate(channel ? channelUrl(channel) : "/"));
  return { enter, isPending, error };
}
