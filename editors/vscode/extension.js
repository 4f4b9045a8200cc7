// Tells VS Code how to start `brevet debug`, which does all the rest.

const vscode = require("vscode");

/** @param {vscode.ExtensionContext} context */
exports.activate = ({ subscriptions }) => {
  subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("brevet", {
      createDebugAdapterDescriptor({ configuration, workspaceFolder }) {
        const usual = vscode.workspace.getConfiguration("brevet", workspaceFolder).get("command");
        const options = { cwd: workspaceFolder?.uri.fsPath };
        return new vscode.DebugAdapterExecutable(
          configuration.command ?? usual,
          ["debug"],
          options,
        );
      },
    }),
    vscode.debug.registerDebugConfigurationProvider("brevet", {
      // With no launch.json, F5 plays the open folder.
      resolveDebugConfiguration: (_, given) =>
        given.request
          ? given
          : { ...given, name: "Play", type: "brevet", request: "launch", packs: ["."], page: true },
    }),
  );
};
