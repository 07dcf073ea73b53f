-- What a user does in Neovim: a quick fix in one file, and fix-on-save in another.

local function wait_for_findings(count)
  assert(vim.wait(300000, function()
    return #vim.diagnostic.get(0) == count
  end), 'the number of findings never became ' .. count)
end

local function open(file)
  vim.cmd.edit(file)
  wait_for_findings(1)
  local found = vim.diagnostic.get(0)[1]
  io.stdout:write(('%d:%d %s\n'):format(found.lnum + 1, found.col + 1, found.code))
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
end

local passed, problem = pcall(function()
  open('sort.cu')
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.isPreferred
    end,
  })
  wait_for_findings(0)
  vim.cmd.write()

  vim.g.cutidy_fix_on_save = true
  open('wait.cpp')
  vim.cmd.write()
end)
io.stderr:write(passed and '' or problem)
vim.cmd(passed and 'qall!' or 'cquit')
