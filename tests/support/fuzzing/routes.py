"""Which routes the fuzzer may call, by their operation ids. One that is in neither list fails a test."""

FUZZED = """
    health ready metrics status model rebuild_progress
    list_dead_letters read_dead_letter retry_dead_letters drop_dead_letters
    list_channels change_channel change_presence list_members change_member list_channel_members
    post_message list_messages list_threads count_unread react create_client list_clients revoke_client
    list_tasks change_task open_plan read_task read_diff list_requests cancel_request answer_request
    list_secrets set_secret remove_secret list_policies add_policy remove_policy
    list_routines set_routine steer_routine remove_routine list_repos remove_repo
    read_config list_commands read_controls pause resume cancel list_turns read_prompt read_usage
    read_onboarding finish_onboarding list_packs list_providers read_scan
    write read article contents catalog import_files search lookup context
    history audit read_version diff files revert delete add_artifact ingest remember
    write_notebook_entry read_notebook_entry list_notebook_entries search_notebooks list_promotion_hints
    promote_entry list_all_reviews approve_review request_changes reject_review resubmit_review
    comment_on_review readership sweep_archive restore_page
    record_fact list_facts retire_fact restore_fact list_briefs synthesize_brief entity_graph add_alias
    merge_entities unmerge_entity list_merges list_entities export_entities
    list_contradictions run_lint resolve_contradiction
    list_skills add_skill install_skill scan_for_skills read_skill export_skill invoke_skill note_published
    decide_on_skill list_playbooks compiled_playbook record_run list_runs want_lessons
    record_learning search_learnings retract_learning list_insights consolidate
    list_bridges disconnect_bridge
    read_sharing withdraw_invite stop_sharing set_role revoke_guest read_me leave read_invite join
    page_source mask_text cite_facts suggest_edits
    list_actions read_action execute_action edit_action approve_action reject_action acknowledge_action
    list_accounts search_operations read_operation list_event_types list_automations
""".split()  # noqa: SIM905

LEFT_OUT = {
    "It never ends": ["events", "agent_stream"],
    "It makes the bridge reach an address": ["list_bridge_offers", "connect_bridge"],
    "It sets or reaches an address": ["change_config", "try_provider", "start_scan", "mirror", "make_invite"],
    "It opens a path or runs a command": [
        "add_repo",
        "prune_worktrees",
        "merge_task",
        "offer_task",
        "choose_pack",
    ],
    "It would mend what the other routes did to the projections": ["rebuild", "retract", "preview", "purge"],
}
