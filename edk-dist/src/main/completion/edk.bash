# Completion for bash and zsh: source this file from ~/.bashrc or ~/.zshrc.
eval "$(edk completion)"
